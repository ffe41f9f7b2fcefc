#pragma once

#include <list>

#include "rig.hpp"

namespace memgrove::test {

// Random requests, as many at once as the rig allows, checked against a plain array.
class Exercise {
 public:
  // Plaintext is made of this byte and the next alone, which ciphertext is not for long.
  static constexpr std::uint8_t plain_byte = 0x50;

  Exercise(Rig& rig, std::uint64_t seed)
      : rig_(rig), random_(seed, Stream::test, 2), plain_(rig.design.layout.data_bytes()) {}

  void run(int requests) {
    while (requests > 0 || !tasks_.empty()) {
      const bool has_room = requests > 0 && tasks_.size() < 12;
      if (has_room && (tasks_.empty() || random_.below(4) == 0)) {
        tasks_.push_back(request());
        --requests;
      } else if (!rig_.step()) {
        throw std::runtime_error("deadlock");
      }
      tasks_.remove_if(
          [](const protection::Task<bool>& task) { return task.done() && task.result(); });
    }
  }

  const Buffer& plain() const { return plain_; }
  int wrong_reads = 0;

 private:
  protection::Task<bool> request() {
    const std::uint64_t leaf_bytes = rig_.design.layout.leaves().node_bytes;
    const std::uint64_t leaves = plain_.size() / leaf_bytes;
    const std::uint64_t leaf =
        random_.below(random_.below(3) == 0 ? std::min(leaves, 5UL) : leaves);
    const bool is_write = random_.below(2) == 0;
    int& users = users_[leaf];
    if (users < 0 || (is_write && users > 0)) {
      co_return true;
    }
    users += is_write ? -1 : 1;

    const bool whole = random_.below(2) == 0;
    const std::uint64_t offset = whole ? 0 : random_.below(leaf_bytes);
    Buffer data(whole ? leaf_bytes : 1 + random_.below(leaf_bytes - offset));
    std::ranges::generate(data, [&] { return plain_byte + random_.below(2); });
    const Buffer enables = random_.below(4) == 0 ? Buffer{0xff, 0, 0xff} : Buffer{};
    const Transfer transfer{leaf * leaf_bytes + offset, data, enables};
    Buffer expected = data;
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (enables.empty() || i % 3 != 1) {
        std::uint8_t& byte = plain_[transfer.address + i];
        expected[i] = byte = is_write ? data[i] : byte;
      }
    }

    const protection::EarlyRelease release = [&](const protection::Outcome&) {
      wrong_reads += data != expected ? 1 : 0;
    };
    const bool early = random_.below(3) == 0;
    const protection::Task<protection::Outcome> task =
        is_write ? rig_.scheme->write(transfer, 0)
                 : rig_.scheme->read(transfer, 0, early ? &release : nullptr);
    co_await task;
    wrong_reads += data != expected ? 1 : 0;
    users -= is_write ? -1 : 1;
    co_await rig_.scheme->tidy(0);
    co_return true;
  }

  Rig& rig_;
  Random random_;
  Buffer plain_;
  std::map<std::uint64_t, int> users_;  // Readers of each leaf, or -1 for a writer.
  std::list<protection::Task<bool>> tasks_;
};

}  // namespace memgrove::test
