# Any test can link this, and check a scheme of its own.
add_library(conformance STATIC conformance.cpp)
target_include_directories(conformance PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(conformance PRIVATE ${MEMGROVE_WARNINGS} -O0)
target_link_libraries(conformance PUBLIC memgrove::cache memgrove::engine memgrove::memory)

memgrove_test(conformance SOURCES conformance_test.cpp USES conformance memgrove_user_schemes)

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
memgrove_test(example
  SOURCES example_test.cpp ${PROJECT_SOURCE_DIR}/models/protection/example/cmac_mode.cpp
  USES conformance memgrove::vectors OpenSSL::Crypto)
