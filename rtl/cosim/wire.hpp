#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "rtl/verilated/model.hpp"

namespace memgrove::rtl {

// A port that a block may lack. It then reads as zero, and ignores what it is given.
class Wire {
 public:
  Wire() = default;
  Wire(const Model& model, const std::string& name) : storage_(model.port(name)) {}

  bool exists() const { return !storage_.empty(); }
  Bytes storage() const { return storage_; }

  bool is_high() const { return exists() && storage_[0] != 0; }
  void drive(bool high) const {
    if (exists()) {
      storage_[0] = high ? 1 : 0;
    }
  }

  // A value is no wider than its port.
  template <typename Value>
  void put(const Value& value) const {
    if (exists()) {
      std::memcpy(storage_.data(), &value, std::min(sizeof value, storage_.size()));
    }
  }
  template <typename Value>
  Value get() const {
    Value value{};
    if (exists()) {
      std::memcpy(&value, storage_.data(), std::min(sizeof value, storage_.size()));
    }
    return value;
  }

 private:
  Bytes storage_;
};

}  // namespace memgrove::rtl
