#include "base/interruption.hpp"

namespace memgrove {

void wait_until_ready(pollfd file, const InterruptCheck& is_interrupted) {
  // A signal ends a poll, unless it came just before.
  constexpr int milliseconds_between_checks = 100;
  file.revents = 0;
  for (int patience = 0; file.revents == 0; patience = milliseconds_between_checks) {
    poll(&file, 1, patience);
    // Also at the end of a pipe: Ctrl-C kills its writer too, which is not the end of the input.
    if ((file.revents & file.events) == 0 && is_interrupted && is_interrupted()) {
      throw Interrupted();
    }
  }
}

}  // namespace memgrove
