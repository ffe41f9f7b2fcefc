#include "leakage/last_round.hpp"

#include "crypto/aes_tables.hpp"
#include "crypto/kernels/prince.hpp"
#include "crypto/kernels/qarma.hpp"
#include "crypto/meas.hpp"
#include "protection/modes/aes_key.hpp"

namespace memgrove::leakage {
namespace {

namespace kernels = crypto::kernels;
using kernels::CellBytes;
using protection::CoreKey;
using protection::CoreKind;
using protection::high;
using protection::low;

// From the least significant.
LastRound::Parts split(Wide value, unsigned bits) {
  LastRound::Parts parts{};
  for (unsigned part = 0; part * bits < 128; ++part) {
    parts.at(part) = static_cast<std::uint16_t>(value >> (part * bits) & ((1U << bits) - 1));
  }
  return parts;
}

template <typename Cell>
std::uint64_t from_cells(Cell cell) {
  std::uint64_t word = 0;
  for (unsigned i = 0; i < 16; ++i) {
    word |= std::uint64_t{cell(i)} << (4 * i);
  }
  return word;
}

std::uint8_t cell_of(std::uint64_t word, unsigned i) {
  return word >> (4 * i) & 0xf;
}

std::uint64_t substituted(std::uint64_t word, const CellBytes& sbox) {
  return from_cells([&](unsigned i) { return sbox[cell_of(word, i)]; });
}

std::uint64_t permuted(std::uint64_t word, const CellBytes& sources) {
  return from_cells([&](unsigned i) { return cell_of(word, sources[i]); });
}

// The output whitening key, the core key and alpha, which both small ciphers add last.
std::uint64_t small_cipher_key(const CoreKey& key) {
  const std::uint64_t whitening = high(key[0]);
  return std::rotr(whitening, 1) ^ whitening >> 63 ^ low(key[0]) ^
         from_cells([](unsigned i) { return kernels::alpha[i]; });
}

template <typename Undo>
LastRound in_parts(std::size_t parts, unsigned bits, Undo undo,
                   std::function<Wide(const CoreKey&)> key) {
  LastRound round{parts,
                  bits,
                  std::vector(parts, std::vector<std::uint16_t>(std::size_t{1} << bits)),
                  [bits](Wide output, std::uint64_t /*tweak*/) { return split(output, bits); },
                  [bits](Wide output) { return split(output, bits); },
                  [bits, key = std::move(key)](const CoreKey& of) { return split(key(of), bits); }};
  for (unsigned part = 0; part < parts; ++part) {
    for (std::uint64_t value = 0; value < round.guesses(); ++value) {
      round.undo[part][value] = static_cast<std::uint16_t>(undo(part, value) % round.guesses());
    }
  }
  return round;
}

LastRound aes(bool decrypts) {
  const auto& sbox = decrypts ? crypto::aes::sbox : crypto::aes::inverse_sbox;
  return in_parts(
      16, 8, [&sbox](unsigned /*part*/, std::uint64_t value) { return sbox[value]; },
      [decrypts](const CoreKey& key) {
        // A unit need not give an encrypting core the last round key.
        return decrypts ? key[0] : protection::AesKey(protection::to_block(key[0])).key[1];
      });
}

LastRound qarma() {
  static constexpr CellBytes sbox =
      kernels::qarma::sboxes[static_cast<std::size_t>(crypto::Meas::qarma_variant.sbox)];
  LastRound round = in_parts(
      8, 8, [](unsigned /*part*/, std::uint64_t value) { return substituted(value, sbox); },
      small_cipher_key);
  round.keyed = [](Wide output, std::uint64_t tweak) { return split(output ^ tweak, 8); };
  return round;
}

// Its last S-box layer shares a cycle with the mixing before it, which spans four cells.
LastRound prince() {
  const auto undo = [](unsigned part, std::uint64_t value) {
    const std::uint64_t state = substituted(value << (16 * part), kernels::prince::sbox);
    std::uint64_t mixed = 0;
    for (const kernels::prince::MixTerm& term : kernels::prince::middle_mix) {
      mixed ^= permuted(state, term.sources) & from_cells([&](unsigned i) { return term.mask[i]; });
    }
    return mixed >> (16 * part);
  };
  LastRound round = in_parts(4, 16, undo, small_cipher_key);
  round.overwriting = [](Wide output) {
    static constexpr CellBytes unshift = kernels::inverse_of(kernels::prince::shift_rows);
    return split(permuted(low(output), unshift), 16);
  };
  return round;
}

}  // namespace

std::optional<LastRound> last_round_of(CoreKind kind) {
  switch (kind) {
    case CoreKind::aes_encrypt:
    case CoreKind::aes_decrypt:
      return aes(kind == CoreKind::aes_decrypt);
    case CoreKind::qarma:
      return qarma();
    case CoreKind::prince:
      return prince();
    default:
      return std::nullopt;
  }
}

}  // namespace memgrove::leakage
