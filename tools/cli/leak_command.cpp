#include <boost/json.hpp>

#include "cli/commands.hpp"
#include "cli/leak_table.hpp"
#include "leakage/leak.hpp"
#include "terminal/progress.hpp"
#include "terminal/table.hpp"

namespace memgrove::cli {

int leak_command(const Invocation& invocation) {
  const platforms::PlatformSettings settings = invocation.configuration().resolved();
  settings.require_real_engine();
  catch_interrupts();
  StatusLine status;
  const auto progress = [&status](std::uint64_t traces) {
    if (status.due()) {
      status.show(grouped(static_cast<double>(traces)) + " traces");
    }
    return !interrupted();
  };
  const boost::json::object result = leakage::assess_leakage(
      settings, invocation.core, {invocation.at_once(), invocation.export_path, progress});
  status.wipe();

  print_leakage(invocation.listing(), result);
  invocation.save(result);
  return interrupted() ? exit_failure : exit_success;
}

}  // namespace memgrove::cli
