#include "protection/hardware/vector_line.hpp"

#include <fmt/format.h>

#include "protection/modes/modes.hpp"

namespace memgrove::protection {

std::string vector_line(const Mode& mode, const CipherJob& before, const CipherJob& after) {
  const ModeDefinition* known = find_mode(mode.name);
  if (known == nullptr) {
    return fmt::format("(memgrove vectors does not offer {})", mode.name);
  }
  const ModeDefinition& definition = *known;
  const bool encrypts = definition.encrypts_for(before.unit);
  const bool opens = before.operation == Operation::open;
  const bool has_old = !opens && before.operation != Operation::seal;
  const crypto::Block& nonce = opens ? before.old_nonce : before.new_nonce;
  std::string line = fmt::format(R"({{"algorithm":"{}","operation":"{}")", mode.name,
                                 operation_names[static_cast<std::size_t>(before.operation)]);
  const auto bytes = [&line](std::string_view name, ConstBytes value) {
    line += fmt::format(R"(,"{}":"{:02x}")", name, fmt::join(value, ""));
  };
  const auto number = [&line](std::string_view name, std::uint64_t value) {
    line += fmt::format(R"(,"{}":{})", name, value);
  };
  const auto tag = [&](std::string_view name, const crypto::Block& value) {
    bytes(name, ConstBytes(value).first(definition.tag_bytes));
  };

  bytes("key", mode.key.empty() ? ConstBytes(nonce) : mode.key);
  if (encrypts != definition.encrypts) {
    line += R"(,"node":true)";
  }
  if (definition.takes != ModeDefinition::Takes::nonce && !definition.is_chained()) {
    number("address", before.address);
  } else if (mode.shape(before).has_nonce) {
    bytes("nonce", nonce);
    if (has_old) {
      bytes("old_nonce", before.old_nonce);
    }
  }
  if (before.associated != nullptr) {
    bytes("ad", *before.associated);
  }
  if (encrypts && definition.tag_is_iv && (opens || has_old)) {
    tag("stored_tag", before.old_tag);
  }
  if (has_old) {
    bytes("old_input", before.stored);
    tag("old_tag", after.old_tag);
  }
  if (!has_old || !encrypts) {
    bytes("input", opens ? before.stored : after.plain);
  } else if (const Transfer* patch = before.patch) {
    bytes("input", patch->data);
    number("offset", patch->address - before.address);
    std::vector<std::uint8_t> enables(patch->enables.begin(), patch->enables.end());
    if (!enables.empty()) {
      std::ranges::rotate(enables, enables.begin() + std::ptrdiff_t(patch->phase % enables.size()));
      bytes("enables", enables);
    }
  } else {
    bytes("input", {});
  }
  if (before.window.length > 0) {
    number("leading", before.window.leading);
    number("offset", before.window.offset);
    number("length", before.window.length);
  }
  bytes("output", encrypts ? vector_output(after) : std::vector<std::uint8_t>());
  tag("tag", opens ? after.old_tag : after.new_tag);
  return line + '}';
}

std::vector<std::uint8_t> vector_output(const CipherJob& job) {
  const Bytes whole = job.operation == Operation::open ? job.plain : job.stored;
  if (job.window.length == 0) {
    return {whole.begin(), whole.end()};
  }
  std::vector<std::uint8_t> wanted(std::from_range, whole.first(job.window.leading));
  wanted.append_range(whole.subspan(job.window.offset, job.window.length));
  return wanted;
}

}  // namespace memgrove::protection
