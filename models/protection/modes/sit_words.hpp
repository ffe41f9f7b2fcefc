#pragma once

#include <vector>

#include "protection/hardware/wide.hpp"
#include "protection/modes/nonce_modes.hpp"

namespace memgrove::protection {

// A word that SIT's MAC multiplies, and its place in the message.
struct SitWord {
  std::size_t place;
  std::uint64_t value;
};

inline std::vector<SitWord> all_words(ConstBytes message) {
  std::vector<SitWord> words(message.size() / crypto::word_bytes);
  for (std::size_t place = 0; place < words.size(); ++place) {
    words[place] = {place, word_at(message, place)};
  }
  return words;
}

// The words for a job's new tag. The hash is linear, so an incremental unit multiplies only the
// difference of each word that changed.
inline std::vector<SitWord> new_words(const CipherJob& job, const JobShape& shape,
                                      bool incremental) {
  if (!shape.seals()) {
    return {};
  }
  if (!incremental || shape.operation == Operation::seal) {
    return all_words(job.plain);
  }
  std::vector<SitWord> words;
  for (const std::size_t place : changed_blocks<crypto::word_bytes>(job)) {
    words.push_back({place, word_at(job.stored, place) ^ word_at(job.plain, place)});
  }
  return words;
}

}  // namespace memgrove::protection
