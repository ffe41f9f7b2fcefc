#pragma once

#include <boost/json/object.hpp>

#include "protection/design.hpp"

namespace memgrove::leakage {

// Counts the most distinct inputs that any one key of a block cipher sees, as the scheme serves
// more and more requests. A block and its ciphertext are one input. A scheme that re-keys is also
// audited under tampering and under restarts, and has its bounds worked out.
boost::json::object audit_keys(const protection::Design& design);

}  // namespace memgrove::leakage
