execute_process(COMMAND ${MEMGROVE_VERILATOR} --getenv VERILATOR_ROOT
  OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(memgrove_verilator_runtime STATIC
  ${root}/include/verilated.cpp
  ${root}/include/verilated_dpi.cpp
  ${root}/include/verilated_fst_c.cpp
  ${root}/include/verilated_threads.cpp
  stop_handlers.cpp)
target_include_directories(memgrove_verilator_runtime SYSTEM PUBLIC
  ${root}/include ${root}/include/vltstd)
target_include_directories(memgrove_verilator_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(memgrove_verilator_runtime PRIVATE
  VL_USER_FATAL VL_USER_FINISH VL_USER_STOP)
# Standard output belongs to the guest program.
target_compile_options(memgrove_verilator_runtime PRIVATE
  -w -O1 "-DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__)")
target_link_libraries(memgrove_verilator_runtime PRIVATE
  memgrove::base PkgConfig::Compression Threads::Threads)

# Parsing these would be half the work of compiling each block.
file(CONFIGURE OUTPUT block_headers.cpp CONTENT "")
add_library(memgrove_block_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/block_headers.cpp)
target_link_libraries(memgrove_block_headers PRIVATE memgrove_verilator_runtime memgrove::base)
target_compile_options(memgrove_block_headers PRIVATE -w)
target_precompile_headers(memgrove_block_headers PRIVATE
  <verilated.h> <verilated_fst_c.h> <verilated_syms.h> adapter.hpp)

memgrove_library(verilated
  SOURCES
    blocks.cpp
    clock_domain.cpp
    conformance.cpp
    core_bench.cpp
    exercise.cpp
    known_answers.cpp
    mask_generator.cpp
    model.cpp
    rtl_core.cpp
    toggle_counter.cpp
    waveform_file.cpp
  USES memgrove::protection)
target_include_directories(memgrove_verilated PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(memgrove_verilated PRIVATE memgrove_verilator_runtime)
