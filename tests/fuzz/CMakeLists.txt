# Beside memgrove, so that it finds the presets. Other builds have it only for the linter.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp guest_targets.cpp file_targets.cpp)
target_link_libraries(fuzzer PRIVATE memgrove::sweep memgrove_user_schemes)
target_compile_options(fuzzer PRIVATE ${MEMGROVE_WARNINGS})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${MEMGROVE_BIN_DIR})
add_dependencies(fuzzer workloads)

if(MEMGROVE_FUZZ)
  # Instrumenting what Verilator wrote would take longer than the rest of the build.
  get_property(blocks TARGET memgrove_rtl_blocks PROPERTY INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "block_[a-z0-9_]+" blocks "${blocks}")
  set_property(TARGET ${blocks} memgrove_verilator_runtime
    APPEND PROPERTY COMPILE_OPTIONS -O0 -g0 -fno-sanitize=all)
endif()
