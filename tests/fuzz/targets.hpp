// A target gives one input to the code that reads it. An InputError is a proper refusal; any other
// exception is a finding, as is a report from a sanitizer.
#pragma once

#include <filesystem>
#include <string_view>

namespace memgrove::fuzz {

void elf(std::string_view input);
void system_calls(std::string_view input);
void trace_file(std::string_view input);
void platform_file(std::string_view input);
void study(std::string_view input);
void result(std::string_view input);

// An empty temporary folder at first. The targets write nowhere else.
const std::filesystem::path& scratch();
// Returns the file's path.
std::filesystem::path write_scratch(const std::filesystem::path& name, std::string_view bytes);

// Throws std::logic_error unless the promise is kept.
void expect(bool is_kept, const char* promise);

}  // namespace memgrove::fuzz
