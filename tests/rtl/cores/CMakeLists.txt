# Cores that only tests link. Each is named test-CHANGE, and encrypts with AES:
#   wrong-answer   flips two bits of one result in 64
#   extra-stage    is correct, with latency 11
#   silent         never answers
#   tiring         stops answering after 300 results
#   two-shares     is correct, has two shares on its ports, and decrypts too
#   never-ready    takes no input
#   fatal          calls $fatal after 100 results
#   drops-results  ignores back-pressure
#   reads-late     needs its data to stay for a cycle after the handshake
#   keeps-jobs     ignores every reset but the first
add_library(memgrove_test_cores INTERFACE)
add_library(memgrove::test_cores ALIAS memgrove_test_cores)
target_link_libraries(memgrove_test_cores INTERFACE memgrove::rtl_blocks)

set(sources aes_sbox_pkg aes_pkg aes_stage aes_pipelined aes_round
  pipeline_control iteration_control counted_control)
list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/rtl/cores/\\0.sv")

function(altered_aes change)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KINDS;PARAMETERS")
  memgrove_core(NAME test-${change} KINDS aes-encrypt ${arg_KINDS} LIBRARY memgrove_test_cores
    TOP altered_aes SOURCES ${sources} altered_aes.sv
    PARAMETERS "Change=\"${change}\"" ${arg_PARAMETERS})
endfunction()

foreach(change wrong-answer extra-stage)
  altered_aes(${change})
endforeach()
# The round-based core compiles faster.
foreach(change silent tiring never-ready fatal drops-results reads-late keeps-jobs)
  altered_aes(${change} PARAMETERS Pipelined=1'b0)
endforeach()
altered_aes(two-shares KINDS aes-decrypt PARAMETERS Pipelined=1'b0 Shares=2)
