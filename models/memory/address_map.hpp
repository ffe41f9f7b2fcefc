#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "memory/memory_settings.hpp"

namespace memgrove::memory {

// Bank groups and banks are numbered through all the ranks of their channel.
struct Location {
  std::uint32_t channel;
  std::uint32_t rank;
  std::uint32_t group;
  std::uint32_t bank;
  std::uint64_t row;
};

// The fields of a line's number, from the low bits up:
//   rows    column, channel, bank group, bank, rank, row
//   lines   channel, bank group, column, bank, rank, row
//   hashed  as rows, with every bit of the row XORed into the four fields below it
// The row takes all that is left, so a device is as large as it needs to be.
class AddressMap {
 public:
  explicit AddressMap(const MemorySettings& settings)
      : column_bits_(std::countr_zero(settings.row_size / line_bytes)),
        below_column_(
            settings.mapping == Mapping::lines ? settings.channels * settings.bank_groups - 1 : 0),
        places_(settings.channels * settings.bank_groups * settings.banks * settings.ranks),
        place_mask_(places_.size() - 1),
        place_bits_(std::countr_zero(places_.size())),
        hashed_(settings.mapping == Mapping::hashed && place_bits_ > 0) {
    for (std::uint64_t place = 0; place < places_.size(); ++place) {
      std::uint64_t rest = place;
      const auto take = [&rest](std::uint64_t values) {
        return static_cast<std::uint32_t>(std::exchange(rest, rest / values) % values);
      };
      Location& where = places_[place];
      where.channel = take(settings.channels);
      const std::uint32_t group_in_rank = take(settings.bank_groups);
      const std::uint32_t bank_in_group = take(settings.banks);
      where.rank = take(settings.ranks);
      where.group = where.rank * settings.bank_groups + group_in_rank;
      where.bank = where.group * settings.banks + bank_in_group;
    }
  }

  Location locate(Address address) const {
    const std::uint64_t line = address / line_bytes;
    std::uint64_t rest = (line >> column_bits_ & ~below_column_) | (line & below_column_);
    const std::uint64_t row = rest >> place_bits_;
    for (std::uint64_t above = hashed_ ? row : 0; above != 0; above >>= place_bits_) {
      rest ^= above;
    }
    Location where = places_[rest & place_mask_];
    where.row = row;
    return where;
  }

 private:
  unsigned column_bits_;
  std::uint64_t below_column_;
  // By the four fields below the row.
  std::vector<Location> places_;
  std::uint64_t place_mask_;
  unsigned place_bits_;
  bool hashed_;
};

}  // namespace memgrove::memory
