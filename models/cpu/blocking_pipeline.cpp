#include "cpu/blocking_pipeline.hpp"

#include "cpu/access_error.hpp"

namespace memgrove::cpu {

void BlockingPipeline::stall_during(const auto& access) {
  const Time sent = timeline_.now();
  const Time answered = access(sent);
  // A target may also have waited.
  answered_ = std::max({sent, answered, bus::now()});
  timeline_.stall_for(answered_ - sent);
}

class BlockingPipeline::StallingPort final : public CachePort {
 public:
  StallingPort(BlockingPipeline& pipeline, Target& cache)
      : CachePort(
            cache,
            [&pipeline, target = &cache](bus::Payload& payload) {
              pipeline.stall_during([&](Time at) { return bus::transport(target, payload, at); });
            }),
        pipeline_(pipeline) {}

  void miss(const Transfer& part, bool is_write) override {
    bus::BlockingCache* cache = offered().blocking();
    if (cache == nullptr) {
      CachePort::miss(part, is_write);
      return;
    }
    auto status = tlm::TLM_OK_RESPONSE;
    pipeline_.stall_during([&](Time at) {
      status = cache->miss(part, is_write, at);
      return at;
    });
    if (status != tlm::TLM_OK_RESPONSE) {
      bus::Payload failed;
      failed.set_response_status(status);
      throw AccessError::in_response(failed, part.address);
    }
  }

 private:
  BlockingPipeline& pipeline_;
};

BlockingPipeline::BlockingPipeline(const Timeline& start, const std::shared_ptr<Port>& memory)
    : timeline_(start), instruction_port_(memory), data_port_(memory) {}

BlockingPipeline::BlockingPipeline(const Timeline& start, Target& instruction_cache,
                                   Target& data_cache)
    : timeline_(start),
      instruction_port_(std::make_shared<StallingPort>(*this, instruction_cache)),
      data_port_(std::make_shared<StallingPort>(*this, data_cache)) {}

Time BlockingPipeline::end_of_quantum() {
  return bus::instant_of(tlm::tlm_global_quantum::instance().compute_local_quantum());
}

void BlockingPipeline::write_back(Maintenance operation, Address address) {
  written_back_ = std::max(written_back_, data_port_->maintain(operation, address));
}

void BlockingPipeline::synchronise_instructions() {
  timeline_.stall_until(data_port_->maintain(Maintenance::clean_all, 0));
  instruction_port_->maintain(Maintenance::invalidate_all, 0);
}

bool BlockingPipeline::keep_step() {
  if (timeline_.now() < quantum_ends_) {
    return false;
  }
  sc_core::wait(bus::delay_until(timeline_.now()));
  quantum_ends_ = end_of_quantum();
  return true;
}

}  // namespace memgrove::cpu
