#include "protection/hardware/core_masking.hpp"

#include <algorithm>

namespace memgrove::protection {
namespace {

const std::vector<MaskingDescription>& maskings() {
  static const std::vector<MaskingDescription> all{
      {"none", 1, 0, 2, {"pipelined", "round", "serial"}},
      {"dom1", 2, 1, 8, {"round", "serial"}},
      {"dom2", 3, 3, 8, {"round", "serial"}},
      {"dom3", 4, 6, 8, {"round", "serial"}},
      {"ti", 3, 2, 5, {"serial"}},
  };
  return all;
}

}  // namespace

const MaskingDescription& describe(CoreMasking masking) {
  return maskings().at(static_cast<std::size_t>(masking));
}

std::vector<std::string> masking_names() {
  std::vector<std::string> names(maskings().size());
  std::ranges::transform(maskings(), names.begin(), &MaskingDescription::name);
  return names;
}

}  // namespace memgrove::protection
