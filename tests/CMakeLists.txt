find_package(Catch2 REQUIRED)
include(Catch)

add_library(test_runner STATIC support/main_stack.cpp support/runner.cpp)
target_include_directories(test_runner PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(test_runner PRIVATE -O0)
target_link_options(test_runner INTERFACE LINKER:--wrap=__asan_handle_no_return)
target_link_libraries(test_runner PUBLIC Catch2::Catch2 PkgConfig::SystemC)

# memgrove_test(NAME SOURCES ... USES ...) makes NAME_tests. Each case runs in its own process,
# because SystemC elaborates once. TEST_SOURCE_DIR is the calling folder.
function(memgrove_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE test_runner ${arg_USES})
  target_compile_options(${name}_tests PRIVATE ${MEMGROVE_WARNINGS} -O0)
  target_compile_definitions(${name}_tests PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: ")
endfunction()

foreach(folder base crypto protection os bus cache cpu traffic engine memory rtl cosim masked
    leakage conformance fuzz)
  add_subdirectory(${folder})
endforeach()
