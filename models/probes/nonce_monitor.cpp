#include "probes/nonce_monitor.hpp"

namespace memgrove::probes {

using protection::Operation;
using protection::Unit;

void NonceMonitor::job_ended(const protection::CipherJob& job) {
  const protection::SchemeDefinition& scheme = design_.definition;
  const bool has_tag =
      job.unit == Unit::leaf ? scheme.tagged : job.unit == Unit::node && scheme.has_tagged_nodes();
  if (!has_tag) {
    return;
  }
  if (memory_is_sound_ && job.operation != Operation::seal) {
    tags_.try_emplace(job.old_nonce, truncated(job.old_tag));
  }
  if (job.operation == Operation::open) {
    return;
  }

  crypto::Block tag = truncated(job.new_tag);
  const Transfer output =
      job.unit == Unit::leaf
          ? Transfer{job.address, job.stored.last(design_.settings.leaf)}
          : Transfer{job.address + design_.layout.level(job.level).node_bytes - design_.tag_bytes(),
                     Bytes(tag).first(design_.tag_bytes())};
  output.for_each_block(line_bytes, [&](const Transfer& part) {
    unseen_.emplace(part.address / line_bytes,
                    Sealed{job.new_nonce, tag, part.address, {part.data.begin(), part.data.end()}});
  });
}

// In counter mode, a result that was lost can share a line with a later one. The later one counts.
void NonceMonitor::written(const Transfer& write) {
  std::optional<Sealed> latest;
  for (auto [entry, end] = unseen_.equal_range(write.address / line_bytes); entry != end;) {
    Sealed& sealed = entry->second;
    const std::uint64_t offset = sealed.address - write.address;
    if (sealed.address >= write.address && offset + sealed.output.size() <= write.data.size() &&
        std::ranges::equal(sealed.output, write.data.subspan(offset, sealed.output.size()))) {
      latest = std::move(sealed);
      entry = unseen_.erase(entry);
    } else {
      ++entry;
    }
  }
  if (latest) {
    const auto [known, is_new] = tags_.try_emplace(latest->nonce, latest->tag);
    reused += std::exchange(known->second, latest->tag) != latest->tag ? 1 : 0;
  }
}

void NonceMonitor::renew() {
  memory_is_sound_ = true;
  unseen_.clear();
  tags_.clear();
}

crypto::Block NonceMonitor::truncated(crypto::Block tag) const {
  std::ranges::fill(Bytes(tag).subspan(design_.tag_bytes()), 0);
  return tag;
}

}  // namespace memgrove::probes
