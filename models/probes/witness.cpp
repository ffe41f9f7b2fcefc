#include "probes/witness.hpp"

namespace memgrove::probes {

Witness::Witness(const sc_core::sc_module_name& name, bus::Timing timing, std::uint64_t outstanding,
                 std::uint64_t seed)
    : sc_module(name),
      timing_(timing),
      outstanding_(outstanding),
      contents_(seed, Stream::traffic_data),
      requester_(
          downstream,
          [this](bus::Payload& payload) {
            judge(static_cast<Transaction&>(payload));
            send_next();
          },
          [this](bus::Payload& /*accepted*/) { send_next(); }) {
  downstream.register_nb_transport_bw(this, &Witness::nb_transport_bw);
}

std::size_t Witness::play(std::span<const Request> requests, Time until) {
  unsent_ = requests;
  refused_.clear();
  until_ = until;
  powered_ = true;
  if (timing_ == bus::Timing::lt) {
    while (Transaction* transaction = next()) {
      sc_core::wait(bus::delay_until(bus::transport(downstream, *transaction, bus::now())));
      judge(*transaction);
    }
  } else {
    send_next();
    bus::wait_until_idle();
    if (requester_.outstanding() != 0) {
      throw std::logic_error("the simulation stalled with requests unanswered");
    }
  }
  return requests.size() - unsent_.size();
}

std::vector<Request> Witness::audit(std::span<const Request> reads) {
  auditing_ = true;
  play(reads);
  auditing_ = false;
  refused_.insert(refused_.end(), unsent_.begin(), unsent_.end());
  return refused_;
}

void Witness::send_next() {
  if (requester_.not_taken() == 0 && requester_.outstanding() < outstanding_) {
    if (Transaction* transaction = next()) {
      requester_.send(*transaction, bus::now());
    }
  }
}

Witness::Transaction* Witness::next() {
  if (unsent_.empty() || !refused_.empty() || !powered_ || bus::now() >= until_) {
    return nullptr;
  }
  Transaction& transaction = pool_.take();
  const Request& request = transaction.request = unsent_.front();
  unsent_ = unsent_.subspan(1);
  transaction.buffer.resize(request.length);
  if (request.is_write) {
    contents_.fill(transaction.buffer);
    transaction.write_number = shadow.write({request.address, transaction.buffer});
  } else {
    // The buffer starts as the complement, to show whether anything was put there.
    transaction.expected.resize(request.length);
    shadow.read({request.address, transaction.expected});
    std::ranges::transform(transaction.expected, transaction.buffer.begin(), std::bit_not());
  }
  bus::prepare(transaction, request.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
               request.address, transaction.buffer);
  return &transaction;
}

void Witness::judge(Transaction& transaction) {
  const Transfer transfer = bus::transfer_of(transaction);
  const bool served = transaction.is_response_ok() && powered_;
  if (!served) {
    refused_.push_back(transaction.request);
  }
  if (transaction.is_write()) {
    if (served) {
      shadow.acknowledge(transfer, transaction.write_number);
      ++acknowledged_writes;
    }
  } else if (auditing_) {
    damage += served ? shadow.settle(transfer) : ShadowMemory::Damage{};
  } else if (powered_) {
    const auto is_right = [served](std::uint8_t found, std::uint8_t expected) {
      return found == expected || (!served && (found ^ expected) == 0xff);
    };
    wrong_reads += std::ranges::equal(transfer.data, transaction.expected, is_right) ? 0 : 1;
  }
  transaction.release();
}

}  // namespace memgrove::probes
