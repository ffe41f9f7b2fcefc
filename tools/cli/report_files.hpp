#pragma once

#include <filesystem>

namespace memgrove::cli {

// Copies a report from where it was `drawn`. Only the files that an earlier report listed are
// replaced or removed: throws InputError, before any change, if another is in the way.
void publish_report(const std::filesystem::path& drawn, const std::filesystem::path& folder);

}  // namespace memgrove::cli
