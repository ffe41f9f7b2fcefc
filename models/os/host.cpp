#include "os/host.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <map>

#include "os/paging.hpp"
#include "os/sandbox.hpp"

namespace memgrove::os {
namespace {

using LastLink = Sandbox::LastLink;

// Opening never blocks, as it would on a named pipe. Appending is done write by write.
int host_open_flags(std::int64_t flags) {
  constexpr std::array<std::pair<std::int64_t, int>, 5> meanings{
      {{open_flag::create, O_CREAT},
       {open_flag::exclusive, O_EXCL},
       {open_flag::truncate, O_TRUNC},
       {open_flag::directory, O_DIRECTORY},
       {open_flag::temporary, O_TMPFILE}}};
  int result = static_cast<int>(flags & open_flag::access_mode);
  for (const auto& [guest, host] : meanings) {
    result |= (flags & guest) != 0 ? host : 0;
  }
  return result | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
}

class RealHost : public Host {
 public:
  RealHost(const std::vector<std::filesystem::path>& granted, StandardStreams streams,
           InterruptCheck is_interrupted)
      : sandbox_(granted),
        streams_{streams.input, streams.output, streams.error},
        is_interrupted_(std::move(is_interrupted)) {}

 private:
  Reply answer(const Request& request) override {
    try {
      return request.path.empty() ? act_on_handle(request) : act_on_path(request);
    } catch (const PathRefused& refusal) {
      return {.result = -refusal.error, .refused_path = refusal.path};
    } catch (const CallFailure& failure) {
      return {.result = -failure.error};
    }
  }

  Reply act_on_handle(const Request& request) {
    if (request.operation == Operation::exit) {
      return {};
    }
    const int file = descriptor_of(request.handle);
    switch (request.operation) {
      case Operation::read:
        return read(file, request);
      case Operation::write:
        return {move_all(pwritev2, {file, POLLOUT, 0},
                         {const_cast<char*>(request.bytes.data()), request.bytes.size()},
                         request.offset, request.flags != 0 ? RWF_APPEND : 0)};
      case Operation::seek:
        return {checked(lseek(file, request.offset, static_cast<int>(request.flags)))};
      case Operation::truncate:
        return {checked(ftruncate(file, request.amount))};
      case Operation::sync:
        return {checked(fsync(file))};
      case Operation::status:
        return {.entries = {describe(file, "")}};
      case Operation::list:
        return {.entries = list(file)};
      case Operation::close:
        files_.erase(request.handle);
        return {};
      default:
        throw CallFailure(ENOENT);
    }
  }

  Reply act_on_path(const Request& request) {
    const LastLink last_link = last_link_of(request);
    if (const auto directory = sandbox_.on_the_way(request.path, last_link)) {
      return act_on_the_way(request, *directory);
    }
    const Sandbox::Place place = sandbox_.enter(request.path, last_link);
    const int directory = place.directory.get();
    const char* name = place.name.c_str();
    const auto flags = static_cast<int>(request.flags);
    switch (request.operation) {
      case Operation::open:
        return open(place, request);
      case Operation::status: {
        const FileEntry entry = describe(directory, name);
        require(entry.type != DT_LNK || last_link == LastLink::keep, ELOOP);
        return {.entries = {entry}};
      }
      case Operation::access:
        return {checked(faccessat(directory, name, flags, AT_SYMLINK_NOFOLLOW))};
      case Operation::read_link: {
        std::string target(PATH_MAX, '\0');
        target.resize(checked(readlinkat(directory, name, target.data(), target.size())));
        return {.bytes = target};
      }
      case Operation::locate_directory:
        require(describe(directory, name).type == DT_DIR, ENOTDIR);
        return {.bytes = place.path};
      case Operation::make_directory:
        return {checked(mkdirat(directory, name, request.amount))};
      case Operation::remove:
        return {checked(unlinkat(directory, name,
                                 (flags & at_flag::remove_directory) != 0 ? AT_REMOVEDIR : 0))};
      case Operation::rename: {
        require((flags & ~(RENAME_NOREPLACE | RENAME_EXCHANGE)) == 0, EINVAL);
        const Sandbox::Place to = sandbox_.enter(request.bytes, LastLink::keep);
        return {checked(renameat2(directory, name, to.directory.get(), to.name.c_str(), flags))};
      }
      default:
        throw CallFailure(EBADF);
    }
  }

  Reply act_on_the_way(const Request& request, const std::filesystem::path& directory) {
    switch (request.operation) {
      case Operation::status:
        return {.entries = {describe(AT_FDCWD, directory.c_str())}};
      case Operation::locate_directory:
        return {.bytes = directory};
      case Operation::read_link:
        throw CallFailure(EINVAL);
      case Operation::make_directory:
        throw CallFailure(EEXIST);
      default:
        throw PathRefused(request.path);
    }
  }

  static LastLink last_link_of(const Request& request) {
    const auto keep_if = [&](std::int64_t flags) {
      return (request.flags & flags) != 0 ? LastLink::keep : LastLink::follow;
    };
    switch (request.operation) {
      case Operation::open:
        return keep_if(open_flag::no_follow | open_flag::exclusive);
      case Operation::status:
        return keep_if(at_flag::no_follow);
      case Operation::access:
      case Operation::locate_directory:
        return LastLink::follow;
      default:
        return LastLink::keep;
    }
  }

  int descriptor_of(Handle handle) const {
    if (handle >= standard_input && handle <= standard_error) {
      return streams_[handle];
    }
    const auto found = files_.find(handle);
    require(found != files_.end(), EBADF);
    return found->second.get();
  }

  Reply open(const Sandbox::Place& place, const Request& request) {
    Descriptor file(
        checked(openat(place.directory.get(), place.name.c_str(), host_open_flags(request.flags),
                       static_cast<mode_t>(request.amount))));
    const FileEntry entry = describe(file.get(), "");
    require(entry.type == DT_REG || entry.type == DT_DIR, ENXIO);
    files_.emplace(++last_handle_, std::move(file));
    return {.result = last_handle_, .bytes = place.path, .entries = {entry}};
  }

  // Moves all of a buffer, unless the file ends or fails, so that the guest cannot tell how a pipe
  // happened to cut its bytes. `move` is preadv2 or pwritev2.
  template <typename Move>
  std::int64_t move_all(Move move, pollfd file, iovec buffer, std::int64_t offset,
                        int flags) const {
    std::int64_t total = 0;
    while (buffer.iov_len != 0) {
      wait_until_ready(file, is_interrupted_);
      const ssize_t moved =
          move(file.fd, &buffer, 1, offset == current_position ? offset : offset + total, flags);
      if (moved > 0) {
        total += moved;
        buffer = {static_cast<char*>(buffer.iov_base) + moved, buffer.iov_len - moved};
      } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
        require(moved == 0 || total != 0, errno);
        break;
      }
    }
    return total;
  }

  Reply read(int file, const Request& request) {
    // A terminal would give more after its end of input, which a pipe or a file would not.
    const bool is_input = request.handle == standard_input;
    std::string bytes(is_input && input_ended_ ? 0 : request.amount, '\0');
    bytes.resize(
        move_all(preadv2, {file, POLLIN, 0}, {bytes.data(), bytes.size()}, request.offset, 0));
    input_ended_ |= is_input && std::cmp_less(bytes.size(), request.amount);
    return {.bytes = std::move(bytes)};
  }

  // An empty name stands for `directory` itself, which may then be any file.
  FileEntry describe(int directory, const char* name) {
    struct stat status{};
    checked(fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH));
    const auto inode =
        inodes_.try_emplace({status.st_dev, status.st_ino}, inodes_.size() + 1).first;
    return {.type = IFTODT(status.st_mode),
            .inode = inode->second,
            .size = S_ISDIR(status.st_mode) ? std::int64_t{page_bytes} : status.st_size};
  }

  std::vector<FileEntry> list(int directory) {
    dirent** found = nullptr;
    const int count = checked(scandirat(directory, ".", &found, nullptr, nullptr));
    std::vector<FileEntry> entries;
    for (dirent* entry : std::span(found, count)) {
      entries.push_back({.name = entry->d_name, .type = entry->d_type});
      std::free(entry);
    }
    std::free(static_cast<void*>(found));
    std::ranges::sort(entries, {}, &FileEntry::name);
    for (FileEntry& entry : entries) {
      try {
        const FileEntry status = describe(directory, entry.name.c_str());
        entry.type = status.type;
        entry.inode = status.inode;
      } catch (const CallFailure&) {
        // A directory may be readable and not searchable. glibc skips an entry without an inode.
        entry.inode = -1;
      }
    }
    return entries;
  }

  Sandbox sandbox_;
  std::array<int, 3> streams_;
  InterruptCheck is_interrupted_;
  bool input_ended_ = false;
  std::map<Handle, Descriptor> files_;
  Handle last_handle_ = standard_error;
  // Files are numbered in the order in which the guest meets them.
  std::map<std::pair<dev_t, ino_t>, std::int64_t> inodes_;
};

}  // namespace

Reply Host::call(const Request& request) {
  Reply reply = answer(request);
  if (request.operation == Operation::write && request.handle == standard_output &&
      reply.result > 0) {
    output_.process_bytes(request.bytes.data(), reply.result);
  }
  return reply;
}

std::unique_ptr<Host> make_host(const std::vector<std::filesystem::path>& granted_directories,
                                StandardStreams streams, InterruptCheck is_interrupted) {
  return std::make_unique<RealHost>(granted_directories, streams, std::move(is_interrupted));
}

}  // namespace memgrove::os
