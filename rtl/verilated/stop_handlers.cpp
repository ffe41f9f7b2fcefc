// Verilator would end the process on $finish, $stop, $fatal or logic that never settles.
#include <fmt/core.h>
#include <verilated.h>

#include "rtl/verilated/model.hpp"

void vl_fatal(const char* filename, int linenum, const char* /*hier*/, const char* msg) {
  const bool placed = filename != nullptr && *filename != '\0';
  throw memgrove::rtl::Stopped(placed ? fmt::format("{} at {}:{}", msg, filename, linenum) : msg);
}

void vl_finish(const char* filename, int linenum, const char* hier) {
  vl_fatal(filename, linenum, hier, "$finish");
}

void vl_stop(const char* filename, int linenum, const char* hier) {
  vl_fatal(filename, linenum, hier, "$stop, $error or $fatal");
}
