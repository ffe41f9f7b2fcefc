#include "cli/vector_job.hpp"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <boost/json/value.hpp>

#include "crypto/lengths.hpp"
#include "crypto/sundae.hpp"
#include "protection/hardware/rtl_unit.hpp"
#include "protection/hardware/vector_line.hpp"

namespace memgrove::cli {
namespace {

namespace json = boost::json;
using namespace protection;
using Buffer = std::vector<std::uint8_t>;
using Takes = ModeDefinition::Takes;

// PXOR-Hash's unit numbers its blocks in 48 bits.
constexpr std::uint64_t most_blocks_before = std::uint64_t{1} << 47;

Buffer hex_field(const json::object& line, std::string_view name) {
  Buffer result;
  try {
    boost::algorithm::unhex(text_field(line, name), std::back_inserter(result));
  } catch (const boost::algorithm::hex_decode_error&) {
    throw InputError("expected pairs of hexadecimal digits in \"{}\"", name);
  }
  return result;
}

Buffer hex_field_or_none(const json::object& line, std::string_view name) {
  return line.contains(name) ? hex_field(line, name) : Buffer();
}

Buffer sized_field(const json::object& line, std::string_view name, std::size_t size) {
  Buffer found = hex_field(line, name);
  if (found.size() != size) {
    throw InputError("expected a{} {} of {} bytes, found {}", name.starts_with('o') ? "n" : "",
                     name, size, found.size());
  }
  return found;
}

std::string_view operation_name(const json::object& line) {
  return line.contains("operation") ? text_field(line, "operation") : "seal";
}

std::string hex(ConstBytes bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

class VectorJob {
 public:
  VectorJob(const json::object& line, const ModeDefinition& definition)
      : line_(line), definition_(definition) {
    key = bytes("key");
    job.unit = is_node() ? Unit::node : Unit::leaf;
    const bool encrypts = definition.encrypts_for(job.unit);
    job.operation = operation();
    const bool has_old = job.operation == Operation::reseal || job.operation == Operation::update;
    stored_ = plain_ = bytes(has_old ? "old_input" : "input");
    check_length(stored_);
    if (has_old && encrypts) {
      read_patch();
    } else if (has_old) {
      plain_ = bytes("input");
      if (plain_.size() != stored_.size()) {
        crypto::refuse_unequal(stored_.size(), plain_.size());
      }
    }
    job.stored = stored_;
    job.plain = plain_;
    if (job.operation == Operation::update) {
      std::ranges::copy(sized_field(line, "old_tag", definition.tag_bytes), job.old_tag.begin());
    } else if (job.operation != Operation::seal && encrypts && definition.tag_is_iv) {
      job.old_tag = block("stored_tag");
    }
    read_associated();
    read_nonces(has_old);
    if (job.operation == Operation::open && definition.tag_bytes == 0 && line.contains("length")) {
      read_window();
    }
  }

  CipherJob job;
  Buffer key;

 private:
  Buffer bytes(std::string_view name) const { return hex_field(line_, name); }

  // A mode that takes single bytes also takes none.
  void check_length(ConstBytes message) const {
    if (!message.empty() || definition_.block_bytes > 1) {
      crypto::check_message(message, definition_.block_bytes);
    }
  }

  crypto::Block block(std::string_view name) const {
    crypto::Block result;
    std::ranges::copy(sized_field(line_, name, result.size()), result.begin());
    return result;
  }

  std::uint64_t number(std::string_view name, std::uint64_t most) const {
    const json::value* value = line_.if_contains(name);
    if (value == nullptr || (value->is_int64() ? value->get_int64() < 0 : !value->is_uint64()) ||
        value->to_number<std::uint64_t>() > most) {
      throw InputError("expected an integer field \"{}\", from 0 to {}", name, most);
    }
    return value->to_number<std::uint64_t>();
  }

  std::uint64_t number_or_zero(std::string_view name, std::uint64_t most) const {
    return line_.contains(name) ? number(name, most) : 0;
  }

  Operation operation() const {
    // MEAS only opens and seals, and only a MAC or a hash can be updated.
    const std::size_t count =
        definition_.takes == Takes::address ? 2 : (definition_.encrypts_for(job.unit) ? 3 : 4);
    const auto known = std::span(operation_names).first(count);
    const auto found = std::ranges::find(known, operation_name(line_));
    if (found == known.end()) {
      throw InputError("expected the \"operation\" of {} to be one of {}", definition_.name,
                       fmt::join(known, ", "));
    }
    return static_cast<Operation>(found - known.begin());
  }

  bool is_node() const {
    const json::value* node = line_.if_contains("node");
    if (!definition_.is_chained() || node == nullptr) {
      return definition_.is_chained() && !definition_.encrypts;
    }
    if (!node->is_bool()) {
      throw InputError("expected \"node\" to be true or false");
    }
    return node->get_bool() || !definition_.encrypts;
  }

  void read_associated() {
    associated_ = associated_bytes_ = hex_field_or_none(line_, "ad");
    const bool either = definition_.takes == Takes::nonce_or_data;
    if (!definition_.is_chained() || job.unit == Unit::node ||
        (either && line_.contains("nonce"))) {
      if (!associated_.empty()) {
        throw InputError("expected no \"ad\": {} takes no associated data{}", definition_.name,
                         !definition_.is_chained()
                             ? ""
                             : (job.unit == Unit::node ? " for a node" : " beside a nonce"));
      }
    } else if (associated_.size() > crypto::max_message_bytes) {
      throw InputError("expected at most {} bytes of associated data, found {}",
                       crypto::max_message_bytes, associated_.size());
    } else if (either || !associated_.empty()) {
      job.associated = &associated_;
    }
  }

  void read_nonces(bool has_old) {
    if (definition_.takes == Takes::position) {
      job.address = number_or_zero("address", most_blocks_before);
    } else if (definition_.takes == Takes::address) {
      job.old_nonce = job.new_nonce = block("key");
      job.address = number("address", ~std::uint64_t{0});
    } else if (definition_.takes != Takes::nonce_or_data || job.associated == nullptr) {
      job.new_nonce = block("nonce");
      job.old_nonce = has_old ? block("old_nonce") : job.new_nonce;
    }
    if (!std::equal(job.old_nonce.begin(), &job.old_nonce[sizeof(Address)],
                    job.new_nonce.begin())) {
      throw InputError("expected both nonces to start with the same address");
    }
  }

  void read_patch() {
    written_ = bytes("input");
    enables_ = hex_field_or_none(line_, "enables");
    if (written_.size() > stored_.size()) {
      throw InputError("expected an input of at most {} bytes, as the old one", stored_.size());
    }
    patch_ = {number_or_zero("offset", stored_.size() - written_.size()), written_, enables_};
    job.patch = written_.empty() ? nullptr : &patch_;
  }

  void read_window() {
    const auto field = [this](std::string_view name, std::uint64_t most) {
      const std::uint64_t value = number_or_zero(name, most);
      if (value % definition_.block_bytes != 0) {
        throw InputError("expected \"{}\" to be a multiple of {}", name, definition_.block_bytes);
      }
      return static_cast<std::uint32_t>(value);
    };
    job.window.length = field("length", stored_.size());
    job.window.offset = field("offset", stored_.size() - job.window.length);
    job.window.leading = field("leading", job.window.offset);
  }

  const json::object& line_;
  const ModeDefinition& definition_;
  Buffer stored_;
  Buffer plain_;
  Buffer written_;
  Buffer enables_;
  Transfer patch_;
  Buffer associated_bytes_;
  ConstBytes associated_;
};

void run(const Mode& mode, CipherJob& job, const EngineSettings& engine) {
  const UnitDesign design(mode, engine);
  if (!design.uses_rtl()) {
    // A unit that seals afresh does not look at the old tag, whether it is true or not.
    job.operation = mode.shape(job).operation;
    mode.execute(job);
    return;
  }
  RtlUnit unit(design, engine.rtl_provider->build(design, ""), engine.lockstep);
  unit.dispatch(job, mode.shape(job), 0, 0, 0)->done();
}

}  // namespace

std::string_view text_field(const json::object& line, std::string_view name) {
  const json::value* value = line.if_contains(name);
  if (value == nullptr || !value->is_string()) {
    throw InputError("expected a string field \"{}\"", name);
  }
  return value->get_string();
}

void compute_vector(json::object& line, const ModeDefinition& definition,
                    const VectorBench& bench) {
  VectorJob read(line, definition);
  CipherJob& job = read.job;
  KeyStore keys(read.key, bench.backend);
  run(*definition.make(keys, job.stored.size()), job, bench.engine);

  const auto tag = [&](const crypto::Block& whole) {
    return hex(ConstBytes(whole).first(definition.tag_bytes));
  };
  if (job.operation == Operation::reseal) {
    line["old_tag"] = tag(job.old_tag);
  }
  line["output"] = definition.encrypts_for(job.unit) ? hex(vector_output(job)) : "";
  line["tag"] = tag(job.operation == Operation::open ? job.old_tag : job.new_tag);
}

std::span<const HostAlgorithm> host_algorithms() {
  static constexpr auto algorithms = std::to_array<HostAlgorithm>(
      {{"sundae-gift", crypto::sundae_gift, 16}, {"sundae-present", crypto::sundae_present, 8}});
  return algorithms;
}

void compute_vector(json::object& line, const HostAlgorithm& algorithm) {
  const std::string_view operation = operation_name(line);
  if (operation != "seal" && operation != "open") {
    throw InputError("expected the \"operation\" of {} to be one of open, seal", algorithm.name);
  }
  const bool opens = operation == "open";
  const Buffer nonce = hex_field_or_none(line, "nonce");
  const Buffer associated = hex_field_or_none(line, "ad");
  Buffer message = hex_field(line, "input");
  Buffer tag =
      opens ? sized_field(line, "stored_tag", algorithm.tag_bytes) : Buffer(algorithm.tag_bytes);
  algorithm.run(hex_field(line, "key"), {opens, nonce, associated, message, message, tag});
  line["output"] = hex(message);
  line["tag"] = hex(tag);
}

}  // namespace memgrove::cli
