#pragma once

#include <memory>

#include "cpu/code_cache.hpp"
#include "cpu/data_shortcuts.hpp"
#include "cpu/isa/hart.hpp"

namespace memgrove::cpu {

class Window;

// Runs steps as the host's own instructions. It does what the interpreter would, as long as nothing
// misses, waits or fails. Otherwise it stops before the step, and leaves that to the interpreter.
class HostCode {
 public:
  // What the code works on. The first three are members of one object.
  struct Guest {
    isa::Hart& hart;
    CodeCache& code;
    DataShortcuts& data;
    Window* window;  // May be null.
  };

  // Where the program goes on. Fetch may not have moved there yet.
  struct Exit {
    Step* step;  // Null if that is not known.
    Address pc;
    Step* to_link;
    bool has_jumped;  // If not, the code could not run `step`.
  };

  // Whether there is a translator for this host. Only then may make() be called.
  static bool is_available();
  // All code is dropped when it fills `bytes`.
  static std::unique_ptr<HostCode> make(const Guest& guest, std::size_t bytes);

  virtual ~HostCode() = default;

  // Starts at a step of the current line, translating it if need be, and takes what it retires off
  // `budget`. Throws InputError if the host refuses to run generated code.
  virtual Exit run(Step& step, std::uint64_t& budget) = 0;
};

}  // namespace memgrove::cpu
