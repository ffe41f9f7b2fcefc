#pragma once

#include <boost/system/system_error.hpp>
#include <filesystem>
#include <stdexcept>

#include "base/errors.hpp"

namespace memgrove::sweep {

// Returns what `read` makes of the stored JSON at `path`. Boost's complaints of a field, whose
// types depend on its release, become an InputError.
template <typename Read>
auto refusing_damage(const std::filesystem::path& path, const Read& read) {
  constexpr const char* message = "{} is damaged: a field is missing or has the wrong type";
  try {
    return read();
  } catch (const boost::system::system_error&) {
    throw InputError(message, path.string());
  } catch (const std::invalid_argument&) {
    throw InputError(message, path.string());
  } catch (const std::out_of_range&) {
    throw InputError(message, path.string());
  }
}

}  // namespace memgrove::sweep
