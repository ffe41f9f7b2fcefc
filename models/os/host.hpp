#pragma once

#include <boost/crc.hpp>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/interruption.hpp"

namespace memgrove::os {

// Names a stream or an open file. The standard streams are always open, as 0, 1 and 2.
using Handle = std::int64_t;
inline constexpr Handle standard_input = 0;
inline constexpr Handle standard_output = 1;
inline constexpr Handle standard_error = 2;
inline constexpr Handle no_handle = -1;

// As an offset: wherever the file stands.
inline constexpr std::int64_t current_position = -1;

// Flags and modes have the guest's values.
enum class Operation {
  open,              // path, flags, amount = mode -> a handle, an entry, bytes = its full path
  close,             // handle
  read,              // handle, offset, amount -> bytes
  write,             // handle, offset, bytes -> a count
  seek,              // handle, offset, flags = whence -> the position
  truncate,          // handle, amount
  sync,              // handle
  list,              // handle -> entries, by name
  status,            // handle, or path and flags -> one entry
  access,            // path, flags = mode
  read_link,         // path -> bytes
  locate_directory,  // path -> bytes, its absolute path
  make_directory,    // path, amount = mode
  remove,            // path, flags
  rename,            // path, bytes = the new path, flags
  exit,              // amount = the exit code
};

struct Request {
  Operation operation;
  Handle handle = no_handle;
  std::string path{};
  std::int64_t offset = current_position;
  std::int64_t amount = 0;
  std::int64_t flags = 0;
  std::string bytes{};

  bool operator==(const Request&) const = default;
};

// All that a guest learns of a file. Owners, times and devices would differ from host to host.
struct FileEntry {
  std::string name{};
  std::int64_t type = 0;  // As in d_type.
  std::int64_t inode = 0;
  std::int64_t size = 0;
};

struct Reply {
  std::int64_t result = 0;  // A negative errno on failure.
  std::string bytes{};
  std::vector<FileEntry> entries{};
  std::string refused_path{};  // Set if the request named a path that the user has not granted.
};

// A guest's only contact with the world outside the simulation.
class Host {
 public:
  virtual ~Host() = default;

  Reply call(const Request& request);

  // A digest of what the guest has written to standard output, however it was cut into writes.
  std::uint64_t output_digest() const { return output_.checksum(); }

 private:
  virtual Reply answer(const Request& request) = 0;

  // CRC-64/XZ.
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, ~0ULL, ~0ULL, true, true> output_;
};

// Descriptors of this process. They stay the caller's to close.
struct StandardStreams {
  int input = 0;
  int output = 1;
  int error = 2;
};

// The real host, of which the guest sees only these directories. Throws InputError if one of them
// is missing. A call that has to wait for a stream may throw Interrupted.
std::unique_ptr<Host> make_host(const std::vector<std::filesystem::path>& granted_directories,
                                StandardStreams streams = {}, InterruptCheck is_interrupted = {});

// Writes each of `host`'s answers to the journal as it is given.
std::unique_ptr<Host> make_recording_host(std::unique_ptr<Host> host,
                                          const std::filesystem::path& journal);

// Answers from a finished journal and touches nothing. Writes may differ from those recorded; any
// other difference throws GuestFault.
std::unique_ptr<Host> make_replaying_host(const std::filesystem::path& journal);

}  // namespace memgrove::os
