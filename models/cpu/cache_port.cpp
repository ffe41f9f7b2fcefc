#include "cpu/cache_port.hpp"

#include "cpu/access_error.hpp"

namespace memgrove::cpu {

void CachePort::miss(const Transfer& part, bool is_write) {
  Transaction& transaction = pool_.take();
  bus::prepare(transaction, is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, part.address,
               part.data);
  send(transaction);
  transaction.release();
}

Time CachePort::maintain(Maintenance operation, Address address) {
  Transaction& transaction = pool_.take();
  bus::prepare_order(transaction, operation, line_of(address));
  send(transaction);
  const Time completed = transaction.extension.completed;
  transaction.release();
  return completed;
}

void CachePort::send(Transaction& transaction) {
  const Address address = transaction.get_address();
  transport_(transaction);
  if (!transaction.is_response_ok()) {
    throw AccessError::in_response(transaction, address);
  }
}

}  // namespace memgrove::cpu
