#include "rtl/verilated/rtl_core.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "base/errors.hpp"

namespace memgrove::rtl {
namespace {

using protection::CoreKind;

constexpr std::size_t most_random_bits = 65536;

// Gives the number of shares.
std::size_t check_ports(const Model& model, CoreKind kind) {
  const auto [name, key_bits, data_bits] = protection::describe(kind);
  const std::size_t shares = std::max<std::size_t>(model.width("data_i") / data_bits, 1);
  const std::vector<std::pair<std::string_view, std::size_t>> expected{
      {"clk_i", 1},
      {"rst_ni", 1},
      {"in_valid_i", 1},
      {"in_ready_o", 1},
      {"out_valid_o", 1},
      {"out_ready_i", 1},
      {"decrypt_i", 1},
      {"tweak_i", 64},
      {"data_i", shares * data_bits},
      {"data_o", shares * data_bits},
      {"key_i", shares * key_bits}};
  for (const auto& [port, bits] : expected) {
    if (model.width(port) == 0) {
      throw InputError("core {} has no port {}", model.block(), port);
    }
    if (model.width(port) != bits) {
      throw InputError("port {} of core {} has {} bits, but {} with {} share(s) needs {}", port,
                       model.block(), model.width(port), name, shares, bits);
    }
  }
  for (const Port& port : model.ports()) {
    if (port.name != "random_i" && !std::ranges::contains(std::views::keys(expected), port.name)) {
      throw InputError("core {} has the port {}, which nothing would drive or read", model.block(),
                       port.name);
    }
  }
  if (model.width("random_i") > most_random_bits) {
    throw InputError("port random_i of core {} has {} bits, and the limit is {}", model.block(),
                     model.width("random_i"), most_random_bits);
  }
  return shares;
}

}  // namespace

RtlCore::RtlCore(Model& model, CoreKind kind, std::uint64_t seed, Randomness randomness)
    : model_(model),
      kind_(kind),
      shares_(check_ports(model, kind)),
      key_bytes_(protection::describe(kind).key_bits / 8),
      data_bytes_(protection::describe(kind).data_bits / 8),
      randomness_(randomness),
      random_(masks_for(Masked::core, seed)),
      in_valid_(model.port("in_valid_i").data()),
      in_ready_(model.port("in_ready_o").data()),
      out_valid_(model.port("out_valid_o").data()),
      out_ready_(model.port("out_ready_i").data()),
      decrypt_(model.port("decrypt_i").data()),
      key_(model.port("key_i")),
      tweak_(model.port("tweak_i")),
      data_in_(model.port("data_i")),
      random_in_(model.port("random_i")),
      data_out_(model.port("data_o")) {
  if (random_in_.empty() || randomness == Randomness::zero) {
    return;
  }
  generator_ = std::make_unique<MaskGenerator>(random_bits(), random_);
  if (randomness == Randomness::repeated) {
    generator_->feed(random_in_);
    generator_.reset();
  }
}

const protection::CoreData* RtlCore::result() const {
  if (*out_valid_ == 0) {
    return nullptr;
  }
  add_up(data_out_, shares_, result_.data(), data_bytes_);
  return &result_;
}

// in_ready_o depends on the state, for which the last edge settled it, and on out_ready_i.
bool RtlCore::ready(bool taking) {
  if ((*out_ready_ != 0) != taking) {
    *out_ready_ = taking ? 1 : 0;
    model_.evaluate();
  }
  return *in_ready_ != 0;
}

void RtlCore::tick(const protection::CoreInput* offered, bool taking) {
  if (resets_seen_ != model_.resets()) {
    resets_seen_ = model_.resets();
    pending_ = 0;
  }
  *in_valid_ = offered != nullptr ? 1 : 0;
  if (offered == nullptr && pending_ == 0 && *out_valid_ == 0 && *in_ready_ != 0) {
    model_.skip_cycle();
    return;
  }
  if (generator_) {
    generator_->feed(random_in_);
  }
  if (offered != nullptr) {
    drive(*offered);
    pending_ += ready(taking) ? 1 : 0;
  }
  *out_ready_ = taking ? 1 : 0;
  pending_ -= taking && *out_valid_ != 0 ? 1 : 0;
}

void RtlCore::drive(const protection::CoreInput& input) {
  if (input.data_shares.size() == data_in_.size()) {
    std::ranges::copy(input.key_shares, key_.begin());
    std::ranges::copy(input.data_shares, data_in_.begin());
  } else {
    Random masks = random_;
    split(input.key.data(), key_bytes_, key_, shares_, randomness_, masks);
    split(input.data.data(), data_bytes_, data_in_, shares_, randomness_, masks);
    if (randomness_ == Randomness::fresh) {
      random_ = masks;
    }
  }
  std::memcpy(tweak_.data(), &input.tweak, sizeof input.tweak);
  *decrypt_ = decrypts(kind_, input) ? 1 : 0;
}

std::unique_ptr<RtlCore> make_core(ClockDomain& domain, const protection::CoreDefinition& core,
                                   const std::string& instance, std::uint64_t seed,
                                   Randomness randomness) {
  return std::make_unique<RtlCore>(domain.add(core.name, instance), core.kind, seed, randomness);
}

}  // namespace memgrove::rtl
