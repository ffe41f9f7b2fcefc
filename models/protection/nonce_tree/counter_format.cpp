#include "protection/nonce_tree/counter_format.hpp"

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>

namespace memgrove::protection {
namespace {

constexpr unsigned word_bits = 64;
constexpr unsigned word_bytes = 8;
constexpr unsigned block_bytes = 16;

constexpr std::uint64_t ones(unsigned width) {
  return width == word_bits ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}

std::uint64_t get_bits_bytewise(ConstBytes bytes, std::uint64_t at, unsigned width) {
  __uint128_t wide = 0;
  for (std::uint64_t byte = divide_up(at + width, 8); byte-- > at / 8;) {
    wide = wide << 8 | bytes[byte];
  }
  return static_cast<std::uint64_t>(wide >> (at % 8)) & ones(width);
}

inline std::uint64_t get_bits(ConstBytes bytes, std::uint64_t at, unsigned width) {
  if (at % 8 + width <= word_bits && at / 8 + word_bytes <= bytes.size()) [[likely]] {
    return (boost::endian::load_little_u64(&bytes[at / 8]) >> (at % 8)) & ones(width);
  }
  return width == 0 ? 0 : get_bits_bytewise(bytes, at, width);
}

void set_bits(Bytes bytes, std::uint64_t at, unsigned width, std::uint64_t value) {
  __uint128_t flips = static_cast<__uint128_t>(get_bits(bytes, at, width) ^ value) << (at % 8);
  for (std::uint64_t byte = at / 8; flips != 0; ++byte, flips >>= 8) {
    bytes[byte] ^= static_cast<std::uint8_t>(flips);
  }
}

}  // namespace

CounterFormat::CounterFormat(const ProtectionSettings& settings)
    : minor_bits_(settings.counters == Counters::split ? settings.minor_bits : 0),
      major_bits_(settings.counter_bits - minor_bits_),
      group_shift_(settings.counters == Counters::split ? std::countr_zero(*settings.group) : 0),
      groups_(*settings.arity >> group_shift_),
      group_bits_(major_bits_ + group() * minor_bits_),
      message_bytes_(round_up(
          groups_ * word_bytes * (1 + divide_up(group() * minor_bits_, word_bits)), block_bytes)) {}

std::uint64_t CounterFormat::value(ConstBytes node, std::uint64_t child) const {
  const std::uint64_t major = get_bits(node, major_at(child), major_bits_);
  return minor_bits_ == 0 ? major
                          : major << minor_bits_ | get_bits(node, minor_at(child), minor_bits_);
}

bool CounterFormat::overflows(ConstBytes node, std::uint64_t child) const {
  return get_bits(node, minor_at(child), minor_bits_) == ones(minor_bits_);
}

bool CounterFormat::increment(Bytes node, std::uint64_t child) const {
  const std::uint64_t minor = get_bits(node, minor_at(child), minor_bits_);
  if (minor < ones(minor_bits_)) {
    set_bits(node, minor_at(child), minor_bits_, minor + 1);
    return true;
  }
  const std::uint64_t major = get_bits(node, major_at(child), major_bits_);
  if (major == ones(major_bits_)) {
    return false;
  }
  set_bits(node, major_at(child), major_bits_, major + 1);
  const std::uint64_t first = child & ~(group() - 1);
  for (std::uint64_t sibling = first; sibling < first + group(); ++sibling) {
    set_bits(node, minor_at(sibling), minor_bits_, 0);
  }
  return true;
}

CounterFormat::Count CounterFormat::update_bound(ConstBytes node) const {
  const std::uint64_t most_per_major = group() * ones(minor_bits_) + 1;
  Count bound = 0;
  for (std::uint64_t child = 0; child < groups_ * group(); ++child) {
    if (child % group() == 0) {
      bound += Count{get_bits(node, major_at(child), major_bits_)} * most_per_major;
    }
    bound += get_bits(node, minor_at(child), minor_bits_);
  }
  return bound;
}

bool CounterFormat::add_bound(Bytes node, std::uint64_t child, Count bound) const {
  const Count major = get_bits(node, major_at(child), major_bits_) + (bound >> minor_bits_);
  if (major > ones(major_bits_)) {
    return false;
  }
  set_bits(node, major_at(child), major_bits_, static_cast<std::uint64_t>(major));
  set_bits(node, minor_at(child), minor_bits_,
           static_cast<std::uint64_t>(bound) & ones(minor_bits_));
  return true;
}

CounterFormat::Range CounterFormat::group_range(std::uint64_t child) const {
  const std::uint64_t first = major_at(child) / 8;
  return {first, divide_up(major_at(child) + group_bits_, 8) - first};
}

void CounterFormat::expand(ConstBytes node, Bytes message) const {
  boost::endian::store_big_u64(&message[message_bytes_ - word_bytes], 0);
  // Copied, since the compiler must assume that a store of bytes changes every member.
  const CounterFormat format = *this;
  std::uint8_t* word = message.data();
  for (std::uint64_t start = 0; start < format.stored_bits(); start += format.group_bits_) {
    boost::endian::store_big_u64(word, get_bits(node, start, format.major_bits_));
    word += word_bytes;
    for (std::uint64_t at = format.major_bits_; at < format.group_bits_; at += word_bits) {
      const auto width = std::min<unsigned>(word_bits, format.group_bits_ - at);
      boost::endian::store_little_u64(word, get_bits(node, start + at, width));
      word += word_bytes;
    }
  }
}

}  // namespace memgrove::protection
