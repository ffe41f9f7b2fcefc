// A run that waits for a pipe or a terminal has no heartbeat, and must still be able to end.
#pragma once

#include <poll.h>

#include <functional>
#include <stdexcept>

namespace memgrove {

// Tells whether the user has asked for the run to end. May be empty.
using InterruptCheck = std::function<bool()>;

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

// Returns once a host's descriptor has its `events`, or has ended or failed. Throws Interrupted if
// the check says so first. A regular file never makes it wait.
void wait_until_ready(pollfd file, const InterruptCheck& is_interrupted);

}  // namespace memgrove
