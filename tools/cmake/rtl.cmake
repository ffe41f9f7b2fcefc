include(${CMAKE_CURRENT_LIST_DIR}/block_records.cmake)

# Whatever links this can make every block by its name.
add_library(memgrove_rtl_blocks INTERFACE)
add_library(memgrove::rtl_blocks ALIAS memgrove_rtl_blocks)
target_link_libraries(memgrove_rtl_blocks INTERFACE memgrove::verilated)
set_property(TARGET memgrove_rtl_blocks PROPERTY MEMGROVE_LAYER rtl/verilated)

# memgrove_block(NAME name TOP module SOURCES ... [PARAMETERS K=V ...] [LIBRARY target])
# Verilates a block and adds it to memgrove::rtl_blocks. Packages come first among the sources.
# Its synthesis figures are in synthesis.json in the calling folder. A block for tests names
# another interface library to join, and is neither linted nor synthesised. KINDS is for
# memgrove_core.
function(memgrove_block)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;TOP;LIBRARY" "SOURCES;PARAMETERS;KINDS")
  if(NOT arg_NAME MATCHES "^[a-z][a-z0-9]*(-[a-z0-9]+)*$")
    message(FATAL_ERROR "The NAME of an RTL block is lower-case words and numbers joined by "
      "hyphens, not \"${arg_NAME}\"")
  endif()
  if(NOT arg_TOP OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "RTL block ${arg_NAME}: expected TOP module SOURCES ... [PARAMETERS ...]")
  endif()
  string(MAKE_C_IDENTIFIER "block_${arg_NAME}" target)
  if(TARGET ${target})
    message(FATAL_ERROR "There is already an RTL block named ${arg_NAME}")
  endif()

  set(files)
  set(folders)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    list(APPEND files ${source})
    list(APPEND folders ${folder})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(sources ${files})
  list(FILTER sources EXCLUDE REGEX "\\.s?vh$")
  list(TRANSFORM folders PREPEND -I OUTPUT_VARIABLE includes)
  list(TRANSFORM arg_PARAMETERS PREPEND -G OUTPUT_VARIABLE overrides)
  set(design --top-module ${arg_TOP} ${overrides} ${includes} ${sources})

  set(library ${arg_LIBRARY})
  if(NOT library)
    set(library memgrove_rtl_blocks)
    memgrove_record_block(NAME ${arg_NAME} TOP ${arg_TOP} FILES ${files} SOURCES ${sources}
      FOLDERS ${folders} PARAMETERS ${arg_PARAMETERS} VERILATOR ${design})
  endif()
  # The models alone still need the figures, from which their clocks and areas follow.
  if(NOT MEMGROVE_PROGRAM)
    return()
  endif()

  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target})
  set(wrap ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wrap_block.cmake)
  set(find ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/find_registers.py)
  set(verilate ${MEMGROVE_VERILATOR} --no-timing --timescale-override 1ps/1ps -Wno-fatal -Wno-lint
    --prefix V${target} --Mdir ${output})
  list(JOIN arg_KINDS "," kinds)
  add_custom_command(OUTPUT ${output}/block.cpp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${output}
    COMMAND ${verilate} --xml-only -Wno-style ${design}
    COMMAND Python3::Interpreter ${find} ${output}/V${target}.xml ${output}/registers.vlt
    COMMAND ${verilate} --cc -O3 --trace-fst ${output}/registers.vlt ${design}
    COMMAND ${CMAKE_COMMAND} -DNAME=${arg_NAME} -DCLASS=V${target} -DKINDS=${kinds}
      -DFOLDER=${output} -P ${wrap}
    DEPENDS ${files} ${find} ${wrap} ${MEMGROVE_VERILATOR}
    COMMENT "Verilating ${arg_NAME}"
    VERBATIM)
  add_library(${target} OBJECT ${output}/block.cpp)
  target_link_libraries(${target} PRIVATE memgrove_verilator_runtime memgrove::base)
  target_compile_options(${target} PRIVATE -w)
  target_precompile_headers(${target} REUSE_FROM memgrove_block_headers)
  target_link_libraries(${library} INTERFACE $<TARGET_OBJECTS:${target}>)
  add_dependencies(${library} ${target})
endfunction()

# memgrove_core(NAME name KINDS kind ... TOP module SOURCES ... [PARAMETERS K=V ...])
# Adds a user's cipher core, which engine.core then selects by its name, and a test that it
# conforms. docs/cores.md has the ports and the kinds.
function(memgrove_core)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;TOP;LIBRARY" "SOURCES;PARAMETERS;KINDS")
  if(NOT MEMGROVE_PROGRAM)
    message(FATAL_ERROR "Core ${arg_NAME}: set MEMGROVE_PROGRAM to ON before adding memgrove")
  endif()
  if(arg_NAME MATCHES "^(pipelined|round|serial|none|cores|units)$")
    message(FATAL_ERROR "A core cannot be named ${arg_NAME}, which is a value of a setting")
  endif()
  set(kinds aes-encrypt aes-decrypt aes4 prince qarma ascon multiplier)
  set(unknown ${arg_KINDS})
  list(REMOVE_ITEM unknown ${kinds})
  if(NOT arg_KINDS OR unknown)
    list(JOIN kinds " " kinds)
    message(FATAL_ERROR "Core ${arg_NAME}: KINDS is \"${arg_KINDS}\", but needs some of: ${kinds}")
  endif()

  memgrove_block(${ARGV})
  if(NOT arg_LIBRARY)
    add_test(NAME "conformance: ${arg_NAME}" COMMAND memgrove conform ${arg_NAME})
  endif()
endfunction()
