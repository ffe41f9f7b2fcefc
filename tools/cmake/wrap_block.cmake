# Writes FOLDER/block.cpp, which holds all that Verilator made of one block, lists its ports and
# registers it as NAME. One file compiles several times as fast as Verilator's dozen.

file(STRINGS ${FOLDER}/${CLASS}.h declarations REGEX "VL_(IN|OUT)[0-9W]*\\(&")
set(ports)
foreach(declaration IN LISTS declarations)
  if(declaration MATCHES "\\(&([A-Za-z0-9_]+),([0-9]+),([0-9]+)")
    math(EXPR bits "${CMAKE_MATCH_2} - ${CMAKE_MATCH_3} + 1")
    string(APPEND ports "      port_of(\"${CMAKE_MATCH_1}\", ${bits}, top.${CMAKE_MATCH_1}),\n")
  endif()
endforeach()

file(STRINGS ${FOLDER}/registers.vlt mixed REGEX "^// mixed ")
list(TRANSFORM mixed REPLACE "^// mixed " "")
list(JOIN mixed ", " mixed)

file(GLOB parts RELATIVE ${FOLDER} ${FOLDER}/${CLASS}*.cpp)
set(hot)
set(cold)
foreach(part IN LISTS parts)
  if(part MATCHES "__(Slow|Trace|Syms)")
    string(APPEND cold "#include \"${part}\"\n")
  else()
    string(APPEND hot "#include \"${part}\"\n")
  endif()
endforeach()

file(CONFIGURE OUTPUT ${FOLDER}/block.cpp @ONLY CONTENT [[
#include "rtl/verilated/adapter.hpp"
@hot@
// Start-up and waveform code is not worth the optimiser's time.
#pragma GCC push_options
#pragma GCC optimize("O0")
@cold@#pragma GCC pop_options

namespace memgrove::rtl {
namespace {

std::vector<Port> list_ports(@CLASS@& top) {
  return {
@ports@  };
}

const bool registered = 
    register_block("@NAME@", make_adapter<@CLASS@, list_ports>, "@KINDS@", "@mixed@");

}  // namespace
}  // namespace memgrove::rtl
]])
