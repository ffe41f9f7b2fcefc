#include "protection/scheme.hpp"

#include "protection/fixed_latency.hpp"
#include "protection/key_tree/key_tree.hpp"
#include "protection/nonce_tree/nonce_tree.hpp"
#include "protection/serial_tree/serial_tree.hpp"
#include "protection/treeless.hpp"
#include "protection/unprotected.hpp"

namespace memgrove::protection {

std::unique_ptr<Scheme> make_scheme(const Design& design, const Ciphers& ciphers, Port& port) {
  if (design.engine.method == Method::fixed_latency) {
    return std::make_unique<FixedLatency>(design, port);
  }
  switch (design.definition.tree) {
    case Tree::nonce:
      return std::make_unique<NonceTree>(design, ciphers, port);
    case Tree::key:
      return std::make_unique<KeyTree>(design, ciphers, port);
    case Tree::tec:
    case Tree::merkle:
    case Tree::bonsai:
      return std::make_unique<SerialTree>(design, ciphers, port);
    default:
      if (design.definition.protects()) {
        return std::make_unique<Treeless>(design, ciphers, port);
      }
      return std::make_unique<Unprotected>(design, port);
  }
}

}  // namespace memgrove::protection
