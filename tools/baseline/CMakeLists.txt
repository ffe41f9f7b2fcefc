add_executable(free_running free_running.cpp)
target_link_libraries(free_running PRIVATE memgrove::rtl_blocks PkgConfig::SystemC)
target_compile_options(free_running PRIVATE ${MEMGROVE_WARNINGS})
