# What tools/benchmark measures memgrove against.
foreach(program bare_core free_running)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE memgrove::rtl_blocks)
  target_compile_options(${program} PRIVATE ${MEMGROVE_WARNINGS})
endforeach()
target_link_libraries(free_running PRIVATE PkgConfig::SystemC)
