#pragma once

#include <boost/circular_buffer.hpp>

#include "protection/hardware/core_catalogue.hpp"

namespace memgrove::protection {

// What an AES core finds on its key port: the cipher key, then the last round key.
CoreKey aes_core_key(Wide key);

// What a core of this kind answers.
CoreData core_function(CoreKind kind, const CoreInput& input);

// The C++ twin of an RTL core: the same results in the same cycles, also under back-pressure.
class TwinCore final : public Core {
 public:
  explicit TwinCore(CoreDefinition definition);

  const CoreData* result() const override;
  bool ready(bool taking) override;
  void tick(const CoreInput* offered, bool taking) override;

 private:
  struct Pending {
    Cycle due;
    CoreData result;
  };

  CoreDefinition definition_;
  boost::circular_buffer<Pending> pending_;
  Cycle now_ = 0;
  Cycle next_input_ = 0;
};

}  // namespace memgrove::protection
