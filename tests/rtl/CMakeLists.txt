add_subdirectory(cores)

memgrove_test(cores SOURCES cores_test.cpp USES memgrove::test_cores)

add_test(NAME "synthesis: the recorded figures are those of the present RTL"
  COMMAND ${PROJECT_SOURCE_DIR}/tools/synthesise --check --build ${PROJECT_BINARY_DIR})
