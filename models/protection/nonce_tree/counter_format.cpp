#include "protection/nonce_tree/counter_format.hpp"

#include <algorithm>
#include <bit>

#include "protection/nonce_tree/bit_fields.hpp"
#include "protection/nonce_tree/morphable.hpp"

namespace memgrove::protection {
namespace {

constexpr unsigned word_bits = 64;
constexpr unsigned word_bytes = 8;
constexpr unsigned block_bytes = 16;

// From the lowest nodes up; the last holds for all higher levels.
constexpr std::array vault_arities{64U, 32U, 16U};
// What a line has left for VAULT's local counters, beside the shared one and a tag.
constexpr unsigned vault_minors_bits = 8 * (line_bytes - word_bytes - word_bytes);

}  // namespace

CounterFormat::CounterFormat(const ProtectionSettings& settings, unsigned height)
    : morphs_(settings.counters == Counters::morphable), counter_bits_(settings.counter_bits) {
  if (morphs_) {
    group_shift_ = std::countr_zero(morphable::arity);
    minor_bits_ = morphable::rebasing_minor_bits;
  } else if (settings.counters == Counters::vault) {
    group_shift_ =
        std::countr_zero(vault_arities[std::min<std::size_t>(height, vault_arities.size() - 1)]);
    minor_bits_ = vault_minors_bits >> group_shift_;
  } else {
    if (settings.counters == Counters::split) {
      group_shift_ = std::countr_zero(*settings.group);
      minor_bits_ = *settings.minor_bits;
    }
    major_bits_ = counter_bits_ - minor_bits_;
    groups_ = *settings.arity >> group_shift_;
  }
  group_bits_ = major_bits_ + group() * minor_bits_;
  message_bytes_ = round_up(
      groups_ * word_bytes * (1 + divide_up(group() * minor_bits_, word_bits)), block_bytes);
}

std::vector<CounterFormat> CounterFormat::of_levels(const ProtectionSettings& settings) {
  std::vector<CounterFormat> formats;
  for (auto height = static_cast<unsigned>(*settings.depth); height-- > 0;) {
    formats.emplace_back(settings, height);
  }
  return formats;
}

std::uint64_t CounterFormat::last_major() const {
  return ones(counter_bits_ - minor_bits_);
}

std::uint64_t CounterFormat::value(ConstBytes node, std::uint64_t child) const {
  if (morphs_) {
    return morphable::value(node, child);
  }
  const std::uint64_t major = get_bits(node, major_at(child), major_bits_);
  return minor_bits_ == 0 ? major
                          : major << minor_bits_ | get_bits(node, minor_at(child), minor_bits_);
}

std::uint64_t CounterFormat::changed_by_increment(ConstBytes node, std::uint64_t child) const {
  if (morphs_) {
    return morphable::changed_by_increment(node, child);
  }
  return get_bits(node, minor_at(child), minor_bits_) == ones(minor_bits_) ? group() : 1;
}

// A morphable node's major advances when a base has gone through its 7 bits.
std::uint64_t CounterFormat::increments_per_cycle() const {
  return arity() << (morphs_ ? 7 : minor_bits_);
}

bool CounterFormat::increment(Bytes node, std::uint64_t child) const {
  if (morphs_) {
    return morphable::increment(node, child, counter_bits_);
  }
  const std::uint64_t minor = get_bits(node, minor_at(child), minor_bits_);
  if (minor < ones(minor_bits_)) {
    set_bits(node, minor_at(child), minor_bits_, minor + 1);
    return true;
  }
  const std::uint64_t major = get_bits(node, major_at(child), major_bits_);
  if (major >= last_major()) {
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
  for (std::uint64_t child = 0; child < arity(); ++child) {
    if (child % group() == 0) {
      bound += Count{get_bits(node, major_at(child), major_bits_)} * most_per_major;
    }
    bound += get_bits(node, minor_at(child), minor_bits_);
  }
  return bound;
}

bool CounterFormat::add_bound(Bytes node, std::uint64_t child, Count bound) const {
  const Count major = get_bits(node, major_at(child), major_bits_) + (bound >> minor_bits_);
  if (major > last_major()) {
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

// Whether each major, and all the minors of each group, can be read as one word from whole bytes.
inline bool CounterFormat::is_in_words(ConstBytes node) const {
  return (major_bits_ | group_bits_) % 8 == 0 && group_bits_ - major_bits_ <= word_bits &&
         stored_bytes() + word_bytes <= node.size();
}

void CounterFormat::expand(ConstBytes node, Bytes message) const {
  boost::endian::store_big_u64(&message[message_bytes_ - word_bytes], 0);
  // Copied, since the compiler must assume that a store of bytes changes every member.
  const CounterFormat format = *this;
  std::uint8_t* word = message.data();
  if (format.is_in_words(node)) {
    const std::uint64_t major_mask = ones(format.major_bits_);
    const std::uint64_t minors_mask = ones(format.group_bits_ - format.major_bits_);
    const std::uint8_t* group = node.data();
    for (std::uint64_t left = format.groups_; left > 0; --left, group += format.group_bits_ / 8) {
      boost::endian::store_big_u64(word, boost::endian::load_little_u64(group) & major_mask);
      word += word_bytes;
      if (minors_mask != 0) {
        const std::uint64_t minors = boost::endian::load_little_u64(group + format.major_bits_ / 8);
        boost::endian::store_little_u64(word, minors & minors_mask);
        word += word_bytes;
      }
    }
    return;
  }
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
