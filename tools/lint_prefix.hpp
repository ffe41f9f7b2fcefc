// The libraries that most files include. tools/lint parses them once.
#define SC_INCLUDE_DYNAMIC_PROCESSES

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/json.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <systemc>
#include <tlm>

// Verilator expects this once it has seen SystemC.
using sc_core::sc_time_stamp;
