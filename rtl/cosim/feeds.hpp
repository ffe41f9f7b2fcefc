// What the engine gives an RTL unit for a job, and what it does with the unit's results.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "protection/modes/leaf_buffer.hpp"
#include "protection/modes/mode.hpp"

namespace memgrove::rtl {

using protection::Wide;

struct Feed {
  enum Input { stored_in, plain_in, word_in, inputs };
  enum Output { plain_out, stored_out, old_tag, new_tag, outputs };

  struct Beat {
    std::function<Wide()> value;
    bool waits_for_message = true;
    // It is read from the engine's buffer, once the unit has written so many beats of this stream.
    Output after = plain_out;
    std::size_t written = 0;
  };
  struct Sink {
    std::size_t beats = 0;
    std::function<void(std::size_t beat, Wide value)> take{};
  };

  // The unit's job_count_i.
  std::size_t count = 0;
  // For a unit that takes any length: the bytes in the last of the blocks, and of what is counted.
  std::size_t blocks_tail = 0;
  std::size_t count_tail = 0;
  std::array<std::vector<Beat>, inputs> beats{};
  std::array<Sink, outputs> sinks{};
  std::unique_ptr<protection::LeafBuffer> leaf{};
};

// A port that holds key material, from its least significant part.
struct KeyRegister {
  std::string_view port;
  std::vector<Wide> value;
};

// How to drive the RTL unit of a mode.
struct Transactor {
  std::vector<KeyRegister> (*keys)(const protection::Mode&);
  Feed (*feed)(const protection::Mode&, protection::CipherJob&, const protection::JobShape&);
};

// For SUNDAE and AES-LBBB.
extern const Transactor sundae_transactor;
extern const Transactor lbbb_transactor;

// Null if the mode has no RTL unit.
const Transactor* find_transactor(std::string_view mode);

}  // namespace memgrove::rtl
