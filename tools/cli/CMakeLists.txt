memgrove_library(vectors SOURCES vector_job.cpp vectors.cpp USES memgrove::protection Boost::json)
target_include_directories(memgrove_vectors PUBLIC ${PROJECT_SOURCE_DIR}/tools)

add_executable(memgrove
  attack_command.cpp
  compare_command.cpp
  comparison_table.cpp
  conform_command.cpp
  cost_command.cpp
  crash_command.cpp
  hardware_table.cpp
  help.cpp
  invocation.cpp
  leak_command.cpp
  leak_table.cpp
  list_command.cpp
  main.cpp
  matrix.cpp
  options.cpp
  report_command.cpp
  report_files.cpp
  run_command.cpp
  sweep_command.cpp
  vectors_command.cpp
  workers.cpp)
target_link_libraries(memgrove PRIVATE
  memgrove::leakage memgrove::platforms memgrove::sweep memgrove::terminal memgrove::vectors
  memgrove_user_schemes Boost::program_options)
target_compile_options(memgrove PRIVATE ${MEMGROVE_WARNINGS})
set_target_properties(memgrove PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${MEMGROVE_BIN_DIR})
add_dependencies(memgrove workloads)
memgrove_layer(memgrove)
memgrove_check_layers(memgrove)
add_custom_command(TARGET memgrove POST_BUILD
  COMMAND memgrove --man-page > ${PROJECT_BINARY_DIR}/memgrove.1
  BYPRODUCTS ${PROJECT_BINARY_DIR}/memgrove.1
  VERBATIM)
