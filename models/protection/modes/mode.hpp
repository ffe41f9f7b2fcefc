#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "protection/modes/job_shape.hpp"
#include "protection/modes/key_store.hpp"
#include "protection/modes/plan.hpp"

namespace memgrove::protection {

// A mode of operation: what it computes, and in which order it feeds its cores.
class Mode {
 public:
  struct Cores {
    std::optional<CoreKind> cipher{};
    std::optional<CoreKind> inverse{};
    std::optional<CoreKind> helper{};

    std::optional<CoreKind> in(Role role) const {
      return std::array{cipher, inverse, helper}[static_cast<std::size_t>(role)];
    }
  };

  Mode(std::string_view mode_name, Cores used, ConstBytes drawn = {})
      : name(mode_name), cores(used), key(drawn.begin(), drawn.end()) {}
  virtual ~Mode() = default;

  // Computes the job at once, as fast as the host can.
  virtual void execute(CipherJob& job) const = 0;

  // Called before the job is computed.
  virtual JobShape shape(const CipherJob& job) const = 0;
  // Adds the steps that compute the same job on cores. They refer to `job`.
  virtual void plan(CipherJob& job, const JobShape& shape, Plan& plan) const = 0;

  // Whether part of a message can be opened without the rest.
  virtual bool has_random_access() const { return false; }

  // The algorithm in `memgrove vectors`, and the RTL unit if there is one.
  const std::string_view name;
  const Cores cores;
  // As in a test vector. Empty if each job brings its key.
  const std::vector<std::uint8_t> key;
};

// `message_bytes` is the longest message that the mode will see.
using ModeFactory = std::unique_ptr<Mode>(KeyStore& keys, std::size_t message_bytes);

}  // namespace memgrove::protection
