cmake_minimum_required(VERSION 4.4)
project(two_engines LANGUAGES CXX)

set(MEMGROVE_GIT "" CACHE STRING "A git URL to fetch memgrove from, instead of finding it installed")
set(MEMGROVE_TAG main CACHE STRING "Its branch, tag or commit")

if(MEMGROVE_GIT)
  include(FetchContent)
  FetchContent_Declare(memgrove
    GIT_REPOSITORY ${MEMGROVE_GIT} GIT_TAG ${MEMGROVE_TAG} EXCLUDE_FROM_ALL SYSTEM)
  FetchContent_MakeAvailable(memgrove)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(memgrove CONFIG REQUIRED)
endif()

add_executable(two_engines two_engines.cpp)
target_link_libraries(two_engines PRIVATE memgrove::engine memgrove::memory)
