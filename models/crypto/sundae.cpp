#include "crypto/sundae.hpp"

#include <vector>

#include "base/errors.hpp"
#include "crypto/gift.hpp"
#include "crypto/present.hpp"

namespace memgrove::crypto {

void sundae_gift(ConstBytes key, const Pass& pass) {
  constexpr std::array<std::size_t, 4> nonce_lengths{0, 8, 12, 16};
  const auto* found = std::ranges::find(nonce_lengths, pass.nonce.size());
  if (found == nonce_lengths.end()) {
    throw InputError("expected a nonce of 0, 8, 12 or 16 bytes, found {}", pass.nonce.size());
  }
  std::vector<std::uint8_t> associated(pass.nonce.begin(), pass.nonce.end());
  associated.insert(associated.end(), pass.associated.begin(), pass.associated.end());

  const Gift cipher(key);
  HostChain chain(cipher);
  Sundae::run(chain, {pass.opens, {}, associated, pass.input, pass.output, pass.tag},
              static_cast<std::uint8_t>((found - nonce_lengths.begin()) << 4));
}

void sundae_present(ConstBytes key, const Pass& pass) {
  if (!pass.nonce.empty()) {
    throw InputError("expected no nonce: put it in the associated data");
  }
  const Present cipher(key);
  HostChain chain(cipher);
  Sundae::run(chain, pass);
}

}  // namespace memgrove::crypto
