cmake_minimum_required(VERSION 4.4)
project(memgrove VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "simulate what memory encryption costs, and what it withstands")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "memgrove needs GCC 16, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Name it in CXX, and configure again with --fresh.")
endif()

include(CMakeDependentOption)
option(MEMGROVE_PROGRAM "Build the program, its RTL and its workloads, as well as the models"
  ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(MEMGROVE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} MEMGROVE_PROGRAM OFF)
cmake_dependent_option(MEMGROVE_TRANSLATOR "Translate guest programs to host code" ON
  "CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64;CMAKE_SIZEOF_VOID_P EQUAL 8" OFF)
set(MEMGROVE_CORES "" CACHE PATH "A folder whose CMakeLists.txt calls memgrove_core")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The program finds its presets and workloads at ../share/memgrove from its own folder.
set(MEMGROVE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(MEMGROVE_DATA_DIR ${PROJECT_BINARY_DIR}/share/memgrove)

include(tools/cmake/model_dependencies.cmake)
if(MEMGROVE_PROGRAM)
  include(tools/cmake/program_dependencies.cmake)
endif()
include(tools/cmake/layers.cmake)
include(tools/cmake/rtl.cmake)
include(tools/cmake/targets.cmake)

if(MEMGROVE_TESTS)
  enable_testing()
endif()

add_subdirectory(models)
add_subdirectory(rtl)

if(MEMGROVE_PROGRAM)
  include(tools/cmake/guest.cmake)
  add_subdirectory(platforms)
  add_subdirectory(tools/baseline)
  add_subdirectory(tools/leakage)
  add_subdirectory(tools/terminal)
  add_subdirectory(tools/sweep)
  add_subdirectory(tools/cli)
  add_subdirectory(tools/report)
endif()

if(MEMGROVE_TESTS)
  add_subdirectory(docs/example EXCLUDE_FROM_ALL)  # For the linter; a test builds it outside.
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/install.cmake)
endif()
