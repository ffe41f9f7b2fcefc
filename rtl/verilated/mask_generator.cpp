#include "rtl/verilated/mask_generator.hpp"

#include <fmt/format.h>

#include <cstring>

#include "protection/hardware/core_masking.hpp"

namespace memgrove::rtl {

using protection::generator_bits;

MaskGenerator::MaskGenerator(std::size_t bits, Random& seeds) : bits_(bits) {
  while (outputs_.size() * generator_bits < bits) {
    Model& model =
        domain_.add(protection::generator_block, fmt::format("generator{}", outputs_.size()));
    for (const std::string_view port : {"key_i", "iv_i"}) {
      seeds.fill(model.port(port).first(model.width(port) / 8));
    }
    outputs_.emplace_back(model.port("random_o"));
  }
  domain_.reset();
  for (int cycle = 0; cycle < warm_up_cycles; ++cycle) {
    domain_.clock(0, 0);
  }
}

void MaskGenerator::feed(Bytes port) {
  constexpr std::size_t word_bytes = generator_bits / 8;
  const std::size_t whole = bits_ / generator_bits;
  for (std::size_t index = 0; index < whole; ++index) {
    std::memcpy(&port[index * word_bytes], outputs_[index].data(), word_bytes);
  }
  if (const std::size_t rest = bits_ % generator_bits; rest != 0) {
    std::uint64_t word = 0;
    std::memcpy(&word, outputs_.back().data(), word_bytes);
    word &= (std::uint64_t{1} << rest) - 1;
    std::memcpy(&port[whole * word_bytes], &word, divide_up(rest, 8));
  }
  domain_.clock(0, 0);
}

}  // namespace memgrove::rtl
