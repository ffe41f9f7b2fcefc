// Requester and Responder against every legal partner.
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include "base/random.hpp"
#include "bus/requester.hpp"
#include "bus/responder.hpp"
#include "support/catch.hpp"
#include "support/driver.hpp"
#include "support/protocol_checker.hpp"
#include "support/scripted_memory.hpp"

namespace memgrove::test {
namespace {

constexpr Time ns = nanosecond;

TEST_CASE(
    "Each timed queue delivers in order of time and then of arrival, however many there are") {
  using Item = std::pair<Time, int>;
  Random random(1, Stream::test);
  std::deque<bus::TimedQueue<Item>> queues;
  std::vector<Item> latest(150);
  int pushed = 0;
  int delivered = 0;
  const auto push = [&] {
    const Time at = bus::now() + random.below(4);
    queues[random.below(queues.size())].push({at, ++pushed}, at);
  };
  for (Item& last : latest) {
    queues.emplace_back([&](Item item) {
      CHECK(item.first == bus::now());
      CHECK(item > std::exchange(last, item));
      ++delivered;
      for (std::uint64_t more = random.below(4); more > 0 && pushed < 3000; --more) {
        push();
      }
    });
  }
  for (int i = 0; i < 20; ++i) {
    push();
  }
  sc_core::sc_start();
  CHECK(delivered == 3000);
}

TEST_CASE("Timers of one instant act in rounds, in the order in which they were made") {
  std::deque<bus::Timer> timers;
  std::vector<int> order;
  for (int number = 0; number < 150; ++number) {
    timers.emplace_back([&, number] {
      order.push_back(number);
      if (number == 70) {
        for (const int other : {140, 3, 65, 71}) {
          timers[other].arm(bus::now());
        }
      }
    });
  }
  for (const int number : {130, 70, 5}) {
    timers[number].arm(ns);
  }
  sc_core::sc_start();
  CHECK(order == std::vector{5, 70, 71, 130, 140, 3, 65});
}

TEST_CASE("Several threads can wait until nothing else is left to happen") {
  bus::Timer work([] {});
  work.arm(10 * ns);
  std::vector<Time> returned;
  for (int thread = 0; thread < 3; ++thread) {
    sc_core::sc_spawn([&] {
      bus::wait_until_idle();
      returned.push_back(bus::now());
    });
  }
  sc_core::sc_start();
  CHECK(returned == std::vector<Time>(3, 10 * ns));
}

// Passes transactions on, `depth` at a time, in payloads of its own.
class Relay : public sc_core::sc_module {
 public:
  struct Copy : bus::Payload {
    bus::Payload* original = nullptr;
  };

  tlm_utils::simple_target_socket<Relay> upstream{"upstream"};
  tlm_utils::simple_initiator_socket<Relay> downstream{"downstream"};
  bus::PayloadPool<Copy> pool;
  std::size_t accepted = 0;

  Relay(const sc_core::sc_module_name& name, std::size_t depth) : sc_module(name), depth_(depth) {
    upstream.register_nb_transport_fw(this, &Relay::forward);
    downstream.register_nb_transport_bw(this, &Relay::backward);
  }

 private:
  tlm::tlm_sync_enum forward(bus::Payload& payload, tlm::tlm_phase& phase,
                             sc_core::sc_time& delay) {
    return responder_.receive(payload, phase, delay);
  }
  tlm::tlm_sync_enum backward(bus::Payload& payload, tlm::tlm_phase& phase,
                              sc_core::sc_time& delay) {
    return requester_.receive(payload, phase, delay);
  }

  void admit() {
    bus::Payload* original = responder_.offered();
    if (original == nullptr || requester_.outstanding() == depth_) {
      return;
    }
    responder_.take();
    Copy& copy = pool.take();
    copy.original = original;
    bus::prepare(copy, original->get_command(), original->get_address(), bus::data_of(*original));
    requester_.send(copy, bus::now() + ns);
  }

  void answer(Copy& copy) {
    copy.original->set_response_status(copy.get_response_status());
    responder_.respond(*copy.original, bus::now() + 2 * ns);
    copy.release();
    admit();
  }

  std::size_t depth_;
  bus::Responder responder_{[this] { return upstream.operator->(); },
                            [this](bus::Payload&) { admit(); }};
  bus::Requester requester_{downstream,
                            [this](bus::Payload& copy) { answer(static_cast<Copy&>(copy)); },
                            [this](bus::Payload&) { ++accepted; }};
};

// driver ─ relay ─ memory, or without the relay if its depth is zero.
struct Chain {
  Chain(const DriverScript& driver_script, std::size_t depth, const MemoryScript& memory_script)
      : driver(sc_core::sc_gen_unique_name("driver"), driver_script),
        above(sc_core::sc_gen_unique_name("above"), driver_script.pooled
                                                        ? ProtocolChecker::Payloads::managed
                                                        : ProtocolChecker::Payloads::any),
        below(sc_core::sc_gen_unique_name("below"), ProtocolChecker::Payloads::any),
        memory(sc_core::sc_gen_unique_name("memory"), 256, memory_script) {
    driver.socket.bind(above.upstream);
    if (depth == 0) {
      above.downstream.bind(below.upstream);
    } else {
      relay.emplace(sc_core::sc_gen_unique_name("relay"), depth);
      above.downstream.bind(relay->upstream);
      relay->downstream.bind(below.upstream);
    }
    below.downstream.bind(memory.socket);
  }

  void check_clean_end(std::size_t transactions) const {
    INFO(driver.name());
    CHECK(driver.finished());
    CHECK(driver.payloads_in_use() == 0);
    for (const ProtocolChecker* checker : {&above, &below}) {
      CAPTURE(checker->violations());
      CHECK(checker->violations().empty());
      CHECK(checker->transactions() == transactions);
      CHECK(checker->open_transactions() == 0);
    }
    if (relay) {
      CHECK(relay->pool.in_use() == 0);
      CHECK(relay->accepted == transactions);
    }
  }

  Driver driver;
  ProtocolChecker above;
  std::optional<Relay> relay;
  ProtocolChecker below;
  ScriptedMemory memory;
};

constexpr std::array target_styles{
    TargetStyle::four_phases,        TargetStyle::end_request_by_return,
    TargetStyle::response_by_return, TargetStyle::response_without_end_request,
    TargetStyle::completed,          TargetStyle::mixed};

constexpr std::uint8_t words = 16;

void write_then_read(Driver& driver) {
  for (std::uint8_t i = 0; i < words; ++i) {
    driver.start(Access::write(Address{4} * i, Data(4, i)));
  }
  driver.await_all();
  std::vector<Driver::Handle> reads;
  reads.reserve(words);
  for (std::uint8_t i = 0; i < words; ++i) {
    reads.push_back(driver.start(Access::read(Address{4} * i, 4)));
  }
  for (std::uint8_t i = 0; i < words; ++i) {
    const Access read = driver.await(reads[i]);
    CHECK((read.ok() && read.data == Data(4, i)));
  }
}

TEST_CASE("every style of initiator and target gets through, and no payload stays held") {
  std::deque<Chain> chains;
  for (const TargetStyle style : target_styles) {
    for (const ResponseEnding ending :
         {ResponseEnding::completed, ResponseEnding::end_response_by_return,
          ResponseEnding::end_response_by_call, ResponseEnding::mixed}) {
      for (const std::size_t depth : {0, 1, 8}) {
        for (const Time delay : {Time{0}, 30 * ns}) {
          for (const bool pooled : {true, false}) {
            const std::uint64_t seed = chains.size();
            chains.emplace_back(DriverScript{bus::Timing::at, ending, delay, pooled, seed}, depth,
                                MemoryScript{style, delay, delay / 10, delay, true, seed});
            Driver& driver = chains.back().driver;
            driver.body = [&driver] { write_then_read(driver); };
          }
        }
      }
    }
  }
  sc_core::sc_start();
  for (const Chain& chain : chains) {
    chain.check_clean_end(std::size_t{2} * words);
  }
}

TEST_CASE("a lone transaction takes the same time in every style") {
  std::deque<Chain> chains;
  for (const TargetStyle style : target_styles) {
    Driver& driver =
        chains.emplace_back(DriverScript{}, 1, MemoryScript{style, 50 * ns, 5 * ns}).driver;
    driver.body = [&driver] { CHECK(driver.read(0, 4).latency() == (1 + 50 + 2) * ns); };
  }
  sc_core::sc_start();
  for (const Chain& chain : chains) {
    chain.check_clean_end(1);
  }
}

TEST_CASE("a late END_RESP holds back the next response, and a late END_REQ the next request") {
  Chain chain({.ending = ResponseEnding::end_response_by_call, .end_delay = 100 * ns}, 8,
              {.accept_time = 5 * ns});
  CHECK(chain.driver.run([&] {
    const Driver::Handle first = chain.driver.start(Access::read(0, 4));
    const Driver::Handle next = chain.driver.start(Access::read(4, 4));
    CHECK(chain.driver.await(first).answered == 53 * ns);
    CHECK(chain.driver.await(next).answered == 153 * ns);
  }));
  CHECK(chain.memory.requests.at(1).at == 6 * ns);
  chain.check_clean_end(2);
}

TEST_CASE("an error comes back, and a request that is never answered stays open") {
  Chain chain({}, 8, {});
  chain.memory.fails = [](const bus::Payload& payload) { return payload.get_address() == 4; };
  chain.memory.ignores = [](const bus::Payload& payload) { return payload.get_address() == 8; };
  CHECK_FALSE(chain.driver.run([&] {
    CHECK(chain.driver.read(4, 4).status == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(chain.driver.read(254, 4).status == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    chain.driver.read(8, 4);
  }));
  CHECK(chain.above.transactions() == 3);
  CHECK(chain.above.open_transactions() == 1);
  CHECK(chain.relay->pool.in_use() == 1);
}

TEST_CASE("blocking and debug accesses pass the checker") {
  Chain chain({.timing = bus::Timing::lt}, 0, {});
  CHECK(chain.driver.run([&] {
    CHECK(chain.driver.write(0, {1, 2, 3, 4}, {0xff, 0}).latency() == 50 * ns);
    CHECK(chain.driver.debug_write(1, {9}) == 1);
    CHECK(chain.driver.read(0, 4).data == Data{1, 9, 3, 0});
    CHECK(chain.driver.debug_read(254, 4).size() == 2);
  }));
  chain.check_clean_end(2);
}

}  // namespace
}  // namespace memgrove::test
