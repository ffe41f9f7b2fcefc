// The mode and the scheme that docs/extending.md adds in one file.

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <boost/json/value.hpp>

#include "cli/vector_job.hpp"
#include "conformance/conformance.hpp"
#include "protection/rig.hpp"
#include "support/catch.hpp"

namespace memgrove::protection {
namespace {

using test::Buffer;

Buffer openssl_cmac(ConstBytes key, ConstBytes nonce, ConstBytes counters) {
  Buffer message(std::from_range, nonce);
  message.append_range(counters);
  Buffer tag(crypto::block_bytes);
  REQUIRE(EVP_Q_mac(nullptr, "CMAC", nullptr, "AES-128-CBC", nullptr, key.data(), key.size(),
                    message.data(), message.size(), tag.data(), tag.size(), nullptr) != nullptr);
  return tag;
}

std::string hex(ConstBytes bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

TEST_CASE("The guide's scheme conforms") {
  const test::Faults faults = test::conformance_faults({"ocb-cmac"});
  CAPTURE(faults);
  CHECK(faults.empty());
}

TEST_CASE("The guide's mode gives OpenSSL's CMAC as its vectors") {
  Random random(1, Stream::test);
  const auto draw = [&](std::size_t blocks) {
    Buffer bytes(blocks * crypto::block_bytes);
    random.fill(bytes);
    return bytes;
  };
  for (std::size_t blocks = 1; blocks <= 40; ++blocks) {
    const Buffer key = draw(1);
    const Buffer nonce = draw(1);
    const Buffer input = draw(blocks);
    boost::json::object line{{"key", hex(key)}, {"nonce", hex(nonce)}, {"input", hex(input)}};
    cli::compute_vector(line, *find_mode("cmac"), {});
    CHECK(line.at("tag").as_string() == hex(openssl_cmac(key, nonce, input)));
  }
}

TEST_CASE("A node in memory carries OpenSSL's CMAC of its nonce and counters") {
  test::Rig rig(
      {.scheme = "ocb-cmac", .depth = 1, .update = Update::eager, .initial = Initial::fresh}, {});
  rig.store(2 * line_bytes, Buffer(line_bytes, 7));
  Buffer counters(8 * crypto::word_bytes);
  counters[3 * crypto::word_bytes - 1] = 1;
  const Address node = rig.design.layout.address_of(0, 0);
  Buffer expected =
      openssl_cmac(rig.ciphers.mode(Unit::node).key, crypto::make_nonce(node, 1), counters);
  expected.resize(8);
  CHECK(rig.stored(node + 56, 8) == expected);
}

}  // namespace
}  // namespace memgrove::protection
