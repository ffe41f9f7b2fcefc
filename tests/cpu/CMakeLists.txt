include(${PROJECT_SOURCE_DIR}/tools/cmake/guest.cmake)
find_program(MEMGROVE_QEMU qemu-riscv64 REQUIRED)

memgrove_test(cpu SOURCES core_test.cpp host_code_test.cpp isa_test.cpp trace_core_test.cpp
  USES memgrove::cpu memgrove::cache)
set(guests ${CMAKE_CURRENT_BINARY_DIR}/guests)
target_compile_definitions(cpu_tests PRIVATE GUEST_DIR="${guests}" QEMU="${MEMGROVE_QEMU}")

function(cpu_test_program name)
  memgrove_guest_program(${name} OUTPUT_DIR ${guests} ${ARGN})
  add_dependencies(cpu_tests guest_${name})
endfunction()

cpu_test_program(far_jumps SOURCES programs/far_jumps.S OPTIONS -nostdlib)
cpu_test_program(illegal_halfwords SOURCES programs/illegal_halfwords.c OPTIONS -mno-relax)
cpu_test_program(marked SOURCES programs/marked.S OPTIONS -nostdlib -march=rv64gc_zicbom)
cpu_test_program(random_instructions
  SOURCES programs/random_instructions.c programs/forms.S programs/harness.S)
cpu_test_program(scenarios SOURCES programs/scenarios.c)
cpu_test_program(timed SOURCES programs/timed.S OPTIONS -nostdlib -march=rv64gc_zicbom)
