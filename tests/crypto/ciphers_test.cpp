// The ciphers and fields against outside references.
#include <openssl/bn.h>
#include <openssl/evp.h>

#include <boost/algorithm/hex.hpp>
#include <memory>
#include <utility>

#include "base/errors.hpp"
#include "crypto/aes.hpp"
#include "crypto/ascon.hpp"
#include "crypto/ascon_128.hpp"
#include "crypto/gift.hpp"
#include "crypto/meas.hpp"
#include "crypto/present.hpp"
#include "crypto/prince.hpp"
#include "crypto/pxor_hash.hpp"
#include "crypto/qarma.hpp"
#include "crypto/sha_256.hpp"
#include "crypto/sit.hpp"
#include "crypto/sundae.hpp"
#include "crypto/xts.hpp"
#include "support.hpp"
#include "support/catch.hpp"

namespace memgrove::crypto::test {
namespace {

struct KnownAnswer {
  boost::json::object fields;

  std::string text(const char* name) const { return fields.at(name).as_string().c_str(); }
  std::uint64_t word(const char* name) const { return std::stoull(text(name), nullptr, 16); }
  unsigned number(const char* name) const { return fields.at(name).to_number<unsigned>(); }
  Buffer bytes(const char* name) const {
    Buffer result;
    boost::algorithm::unhex(text(name), std::back_inserter(result));
    return result;
  }
};

std::vector<KnownAnswer> known_answers(const char* algorithm, std::size_t count) {
  std::vector<KnownAnswer> answers;
  for (const auto& fields : read_vectors("primitives.jsonl")) {
    if (fields.at("algorithm") == algorithm) {
      answers.push_back({fields});
    }
  }
  REQUIRE(answers.size() == count);
  return answers;
}

Block openssl_aes(ConstBytes key, const Block& plain) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  Block cipher{};
  int written = 0;
  EVP_EncryptInit_ex(context.get(), EVP_aes_128_ecb(), nullptr, key.data(), nullptr);
  EVP_EncryptUpdate(context.get(), cipher.data(), &written, plain.data(), block_bytes);
  REQUIRE(std::cmp_equal(written, block_bytes));
  return cipher;
}

// The product, in the first bytes. `modulus` lists the polynomial's exponents and ends with -1.
Block openssl_multiply(ConstBytes a, ConstBytes b, const std::vector<int>& modulus) {
  const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context(BN_CTX_new(), BN_CTX_free);
  BN_CTX_start(context.get());
  const auto number = [&](ConstBytes bytes) {
    return BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), BN_CTX_get(context.get()));
  };
  BIGNUM* product = BN_CTX_get(context.get());
  REQUIRE(BN_GF2m_mod_mul_arr(product, number(a), number(b), modulus.data(), context.get()) == 1);
  Block bytes{};
  BN_bn2binpad(product, bytes.data(), modulus.front() / 8);
  BN_CTX_end(context.get());
  return bytes;
}

TEST_CASE("AES agrees with OpenSSL under random keys") {
  Random random(1, Stream::test);
  for (const Backend backend : backends()) {
    for (int trial = 0; trial < 1000; ++trial) {
      const Block key = random_block(random);
      const Block plain = random_block(random);
      const Block cipher = openssl_aes(key, plain);
      const Aes aes(key, backend);
      REQUIRE(aes.encrypt(plain) == cipher);
      REQUIRE(aes.decrypt(cipher) == plain);
    }
  }
}

TEST_CASE("XTS gives the first three vectors of IEEE 1619") {
  for (const auto& [key, tweak, plain, cipher] :
       {std::tuple{std::string(64, '0'), 0x00, 0x00,
                   "917cf69ebd68b2ec9b9fe9a3eadda692cd43d2f59598ed858c02c2652fbf922e"},
        {std::string(32, '1') + std::string(32, '2'), 0x33, 0x44,
         "c454185e6a16936e39334038acef838bfb186fff7480adc4289382ecd6d394f0"},
        {"fffefdfcfbfaf9f8f7f6f5f4f3f2f1f0" + std::string(32, '2'), 0x33, 0x44,
         "af85336b597afc1a900b2eb21ec949d292df4c047e0b21532186a5971a227a89"}}) {
    const KnownAnswer answer{{{"key", key}, {"cipher", cipher}}};
    Block unit{};
    std::fill_n(unit.begin(), 5, tweak);
    Buffer text(32, plain);
    Xts(answer.bytes("key")).encrypt(unit, text, text);
    CHECK(text == answer.bytes("cipher"));
  }
}

TEST_CASE("XTS agrees with OpenSSL at every leaf size") {
  Random random(4, Stream::test);
  for (const Backend backend : backends()) {
    for (int bytes = 16; bytes <= 4096; bytes *= 2) {
      const Buffer key = random_bytes(random, Xts::key_bytes);
      const Block tweak = random_block(random);
      const Buffer plain = random_bytes(random, bytes);
      Buffer expected(bytes);
      int written = 0;
      const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
          EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
      EVP_EncryptInit_ex(context.get(), EVP_aes_128_xts(), nullptr, key.data(), tweak.data());
      EVP_EncryptUpdate(context.get(), expected.data(), &written, plain.data(), bytes);

      const Xts xts(key, backend);
      Buffer text(bytes);
      xts.encrypt(tweak, plain, text);
      CHECK(text == expected);
      xts.decrypt(tweak, text, text);
      CHECK(text == plain);
    }
  }
}

TEST_CASE("SIT's MAC of one word agrees with OpenSSL's AES and GF(2^64)") {
  Random random(2, Stream::test);
  for (const Backend backend : backends()) {
    for (int trial = 0; trial < 500; ++trial) {
      const Buffer key = trial == 0 ? Buffer(24, 0xff) : random_bytes(random, 24);
      const Buffer word = trial == 0 ? Buffer(8, 0xff) : random_bytes(random, 8);
      const Block nonce = random_block(random);
      Block expected =
          xor_blocks(openssl_aes(key, nonce),
                     openssl_multiply(ConstBytes(key).last(8), word, {64, 4, 3, 1, 0, -1}));
      std::fill(expected.begin() + 8, expected.end(), 0);
      REQUIRE(SitMac(key, backend).tag(nonce, word) == expected);
    }
  }
}

TEST_CASE("PXOR-Hash's term at any index agrees with OpenSSL's AES and GF(2^128)") {
  Random random(3, Stream::test);
  for (const Backend backend : backends()) {
    for (int trial = 0; trial < 256; ++trial) {
      const Block key = random_block(random);
      const Block data = random_block(random);
      const std::uint64_t index = trial == 0 ? ~0ULL : random.next() >> (trial % 64);
      const Block mask =
          openssl_multiply(openssl_aes(key, {}), join_words(0, index), {128, 7, 2, 1, 0, -1});
      REQUIRE(PxorHash(key, backend).term(index, data) == openssl_aes(key, xor_blocks(data, mask)));
    }
  }
}

TEST_CASE("PRINCE gives the published vectors") {
  for (const Backend backend : backends()) {
    for (const KnownAnswer& known : known_answers("prince", 5)) {
      const Prince::Key key{known.word("k0"), known.word("k1")};
      CHECK(Prince(backend).encrypt(key, known.word("plaintext")) == known.word("ciphertext"));
      CHECK(Prince(backend).decrypt(key, known.word("ciphertext")) == known.word("plaintext"));
    }
  }
}

TEST_CASE("QARMA-64 gives the published vectors") {
  for (const Backend backend : backends()) {
    for (const KnownAnswer& known : known_answers("qarma64", 9)) {
      const Qarma qarma({static_cast<Qarma::Sbox>(known.number("sbox")), known.number("r")},
                        backend);
      const Qarma::Key key{known.word("w0"), known.word("k0")};
      const std::uint64_t tweak = known.word("tweak");
      CHECK(qarma.encrypt(key, tweak, known.word("plaintext")) == known.word("ciphertext"));
      CHECK(qarma.decrypt(key, tweak, known.word("ciphertext")) == known.word("plaintext"));
    }
  }
  CHECK_THROWS_AS(Qarma({Qarma::Sbox::sigma0, 4}), InputError);
  CHECK_THROWS_AS(Qarma({Qarma::Sbox::sigma0, 8}), InputError);
}

TEST_CASE("The Ascon permutation gives the published vectors") {
  const auto state_of = [](const Buffer& bytes) {
    AsconState state;
    for (std::size_t i = 0; i < state.size(); ++i) {
      state[i] = boost::endian::load_big_u64(&bytes[i * word_bytes]);
    }
    return state;
  };
  for (const KnownAnswer& known : known_answers("ascon-permutation", 2)) {
    AsconState state = state_of(known.bytes("input"));
    ascon_permute(state, known.number("rounds"));
    CHECK(state == state_of(known.bytes("output")));
  }
}

TEST_CASE("Ascon-128 gives its designers' known answers") {
  for (const KnownAnswer& known : known_answers("ascon-128", 4)) {
    const Ascon128 ascon(known.bytes("key"));
    Block nonce;
    std::ranges::copy(known.bytes("nonce"), nonce.begin());
    Buffer text = known.bytes("plaintext");
    const Block tag = ascon.encrypt(nonce, text, text);
    Buffer output = text;
    output.insert(output.end(), tag.begin(), tag.end());
    CHECK(output == known.bytes("output"));
    CHECK(ascon.decrypt(nonce, text, text) == tag);
    CHECK(text == known.bytes("plaintext"));
  }
}

TEST_CASE("SHA-256 gives the first half of the standard's example, each time") {
  Sha256 sha;
  for (int time = 0; time < 2; ++time) {
    CHECK(sha.truncated_hash(Buffer{'a', 'b', 'c'}) ==
          join_words(0xba7816bf8f01cfea, 0x414140de5dae2223));
  }
}

TEST_CASE("MEAS with r1 = 12 and r2 = 9 gives the ciphertexts of its authors' hardware") {
  for (const Backend backend : backends()) {
    for (const KnownAnswer& known : known_answers("meas-hardware", 24)) {
      const Meas meas(known.text("version") == "v1" ? MeasVersion::v1 : MeasVersion::v2, {12, 9},
                      backend);
      Block key;
      std::ranges::copy(known.bytes("key"), key.begin());
      Buffer text = known.bytes("plaintext");
      if (known.text("mode") == "AE") {
        meas.encrypt_leaf(key, known.number("address"), text, text);
      } else {
        meas.encrypt_node(key, known.number("address"), text, text);
      }
      CHECK(text == known.bytes("ciphertext"));
    }
  }
}

TEST_CASE("AES under a key that is used once agrees with OpenSSL") {
  Random random(8, Stream::test);
  for (const Backend backend : backends()) {
    const ChainedAes aes(Block{}, backend);
    for (int trial = 0; trial < 200; ++trial) {
      const Block key = random_block(random);
      const Block plain = random_block(random);
      Block cipher;
      store_block(aes.encrypt(padded_block(key), padded_block(plain)), cipher);
      CHECK(cipher == openssl_aes(key, plain));
    }
  }
}

TEST_CASE("GIFT-128 and PRESENT-80 give the published vectors") {
  for (const KnownAnswer& answer : known_answers("gift128", 3)) {
    Buffer cipher(block_bytes);
    store_block(Gift(answer.bytes("key")).encrypt(padded_block(answer.bytes("plaintext"))), cipher);
    CHECK(cipher == answer.bytes("ciphertext"));
  }
  for (const KnownAnswer& answer : known_answers("present80", 4)) {
    CHECK(Present(answer.bytes("key")).encrypt(answer.word("plaintext")) ==
          answer.word("ciphertext"));
  }
}

// Its authors published no vector, so this follows their Algorithm 1 call by call.
TEST_CASE("SUNDAE over PRESENT doubles nibble by nibble") {
  CHECK(Sundae::doubled(std::uint64_t{0xf123'4567'89ab'cde0}) == 0x1234'5678'9a4c'2eff);

  const Buffer key{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  const Present present(key);
  std::uint64_t tag = present.encrypt(0xc000'0000'0000'0000);
  tag = present.encrypt(Sundae::doubled(Sundae::doubled(tag ^ 0x0001'0203'0405'0607)));
  tag = present.encrypt(Sundae::doubled(tag ^ 0xab80'0000'0000'0000));

  Buffer message{0xab};
  Buffer found(8);
  sundae_present(key, {false, {}, ConstBytes(key).first(8), message, message, found});
  CHECK(boost::endian::load_big_u64(found.data()) == tag);
  CHECK(message[0] == (present.encrypt(tag) >> 56 ^ 0xab));
}

}  // namespace
}  // namespace memgrove::crypto::test
