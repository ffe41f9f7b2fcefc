add_subdirectory(cores)
add_subdirectory(masked)
add_subdirectory(units)
if(MEMGROVE_PROGRAM)
  add_subdirectory(verilated)
  add_subdirectory(cosim)
  add_subdirectory(example)
endif()

if(MEMGROVE_CORES)
  if(NOT EXISTS ${MEMGROVE_CORES}/CMakeLists.txt)
    message(FATAL_ERROR "MEMGROVE_CORES names ${MEMGROVE_CORES}, which has no CMakeLists.txt")
  endif()
  add_subdirectory(${MEMGROVE_CORES} user_cores)
endif()

# This is written after every folder has added its blocks, a parent project's too.
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/figures/synthesis_records.inc
  CONTENT "$<TARGET_PROPERTY:memgrove_rtl_blocks,MEMGROVE_FIGURES>")
set_source_files_properties(${PROJECT_SOURCE_DIR}/models/protection/hardware/synthesis_figures.cpp
  TARGET_DIRECTORY memgrove_protection
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/figures)
