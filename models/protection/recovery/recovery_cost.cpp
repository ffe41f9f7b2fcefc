#include "protection/recovery/recovery_cost.hpp"

#include <numeric>

#include "protection/cipher_units.hpp"
#include "protection/nonce_tree/counter_format.hpp"
#include "protection/recovery/redo_log.hpp"

namespace memgrove::protection {
namespace {

constexpr auto leaf_unit = static_cast<std::size_t>(Unit::leaf);
constexpr auto node_unit = static_cast<std::size_t>(Unit::node);
constexpr auto hash_unit = static_cast<std::size_t>(Unit::recovery);

std::uint64_t lines_of(std::uint64_t bytes) {
  return divide_up(bytes, line_bytes);
}

std::uint64_t tag_lines_of(const Design& design) {
  return lines_of(design.layout.level(0).node_bytes) -
         CounterFormat(design.settings).stored_bytes() / line_bytes;
}

RecoveryWork work_of_rebuild(const Design& design) {
  const Layout& layout = design.layout;
  const std::uint64_t leaves = layout.leaves().nodes;
  const Layout::Level& lowest = layout.level(layout.depth() - 1);
  const std::uint64_t counter_bytes = CounterFormat(design.settings).stored_bytes();

  RecoveryWork work{
      lowest.nodes * lines_of(counter_bytes),
      lowest.nodes * tag_lines_of(design) + lowest.first_number * lines_of(lowest.node_bytes)};
  work.jobs[node_unit] = layout.leaves().first_number;
  work.jobs[hash_unit] = design.settings.recovery == Recovery::crystalor ? lowest.nodes : 0;
  if (design.settings.leaf_check == LeafCheck::recovery) {
    const auto trailer_lines = [&](std::uint64_t count) {
      return lines_of(count * layout.trailer_slot_bytes());
    };
    const std::uint64_t arity = layout.arity(layout.depth() - 1);
    work.lines_read += lines_of(layout.data_bytes()) + leaves / arity * trailer_lines(arity) +
                       trailer_lines(leaves % arity);
    work.jobs[leaf_unit] = leaves;
  }
  return work;
}

}  // namespace

RecoveryWork& RecoveryWork::operator+=(const RecoveryWork& other) {
  lines_read += other.lines_read;
  lines_written += other.lines_written;
  std::ranges::transform(jobs, other.jobs, jobs.begin(), std::plus());
  return *this;
}

RecoveryWork RecoveryWork::without(const RecoveryWork& done) const {
  const auto less = [](std::uint64_t all, std::uint64_t part) { return all - std::min(all, part); };
  RecoveryWork left{less(lines_read, done.lines_read), less(lines_written, done.lines_written)};
  std::ranges::transform(jobs, done.jobs, left.jobs.begin(), less);
  return left;
}

RecoveryWork RecoveryWork::divided_by(std::uint64_t count) const {
  RecoveryWork share{lines_read / count, lines_written / count};
  std::ranges::transform(jobs, share.jobs.begin(), [count](auto all) { return all / count; });
  return share;
}

RecoveryCost::RecoveryCost(const Design& design) {
  if (design.settings.recovery == Recovery::none) {
    return;
  }
  if (design.rebuilds()) {
    whole_ = work_of_rebuild(design);
    node_lines_ = lines_of(design.layout.level(0).slot_bytes);
    tag_lines_ = tag_lines_of(design);
  } else {
    whole_.lines_read = design.shadow_entries() * lines_of(design.shadow_entry_bytes());
    whole_.jobs[hash_unit] = design.shadow_entries();
  }

  // The engine works on max_requests nodes or entries at once. Leaves are read after their node.
  const std::uint64_t waits = design.rebuilds()
                                  ? design.layout.level(design.layout.depth() - 1).nodes *
                                        (whole_.jobs[leaf_unit] > 0 ? 2 : 1)
                                  : design.shadow_entries();
  waits_per_node_ = 1 / static_cast<double>(design.engine.max_requests);
  waits_per_line_ = waits_per_node_ * static_cast<double>(waits) /
                    static_cast<double>(std::max<std::uint64_t>(whole_.lines_read, 1));

  // One job of each kind shows for how long it holds its unit.
  const Ciphers ciphers(design);
  CipherUnits units(design, ciphers);
  for (std::size_t kind = 0; kind < unit_kinds; ++kind) {
    if (whole_.jobs[kind] == 0) {
      continue;
    }
    std::vector<std::uint8_t> message(
        kind == leaf_unit ? design.settings.leaf : CounterFormat(design.settings).message_bytes());
    CipherJob job{.unit = static_cast<Unit>(kind),
                  .operation = kind == leaf_unit ? Operation::open : Operation::seal,
                  .stored = message,
                  .plain = message};
    units.run(job);
    blocks_[kind] = message.size() / crypto::block_bytes + (kind == hash_unit ? 0 : 1);
    intervals_[kind] = static_cast<double>(units.statistics(job.unit).busy) /
                       static_cast<double>(units.count(job.unit));
  }
}

std::uint64_t RecoveryCost::cipher_blocks(const RecoveryWork& work) const {
  return std::inner_product(blocks_.begin(), blocks_.end(), work.jobs.begin(), std::uint64_t{0});
}

std::uint64_t RecoveryCost::banks_written(std::uint64_t banks) const {
  return std::min(banks, banks / std::gcd(banks, node_lines_) * tag_lines_);
}

double RecoveryCost::time(const RecoveryWork& work, const Memory& memory) const {
  const auto of_unit = [&](std::size_t kind) {
    return static_cast<double>(work.jobs[kind]) * intervals_[kind];
  };
  const double reading = static_cast<double>(work.lines_read) *
                         std::max(memory.read_interval, waits_per_line_ * memory.read_latency);
  const double writing =
      std::max(static_cast<double>(work.lines_written) * memory.write_interval,
               static_cast<double>(work.jobs[node_unit]) * waits_per_node_ * memory.write_latency);
  return std::max({reading, of_unit(leaf_unit), of_unit(hash_unit)}) +
         std::max(writing, of_unit(node_unit));
}

// SCUE's sums and Anubis's roots are the roots themselves, made non-volatile.
std::uint64_t recovery_bits(const Design& design) {
  if (design.settings.recovery == Recovery::none) {
    return 0;
  }
  return RedoLog::record_bits(design) +
         (design.has_recovery_tag() ? 8 * sizeof(crypto::Block) : 0) + design.shadow_entries();
}

}  // namespace memgrove::protection
