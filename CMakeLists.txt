cmake_minimum_required(VERSION 4.4)
project(memgrove VERSION 0.2.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "memgrove needs GCC 16, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Name it in CXX, and configure again with --fresh.")
endif()

option(MEMGROVE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(MEMGROVE_CORES "" CACHE PATH "A folder whose CMakeLists.txt calls memgrove_core")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The program finds its presets and workloads at ../share/memgrove from its own folder.
set(MEMGROVE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(MEMGROVE_DATA_DIR ${PROJECT_BINARY_DIR}/share/memgrove)

include(tools/cmake/dependencies.cmake)
include(tools/cmake/guest.cmake)
include(tools/cmake/rtl.cmake)
include(tools/cmake/targets.cmake)

if(MEMGROVE_TESTS)
  enable_testing()
endif()

add_subdirectory(models)
add_subdirectory(rtl)
add_subdirectory(platforms)
add_subdirectory(tools/baseline)
add_subdirectory(tools/leakage)
add_subdirectory(tools/cli)
add_subdirectory(tools/sweep)
add_subdirectory(tools/report)

if(MEMGROVE_TESTS)
  add_subdirectory(tests)
endif()
