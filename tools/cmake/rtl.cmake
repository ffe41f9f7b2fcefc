find_package(Threads REQUIRED)
find_program(MEMGROVE_VERILATOR verilator REQUIRED)

# One JSON object a line, for each block. tools/synthesise and tools/lint work from it.
set(MEMGROVE_MANIFEST ${PROJECT_BINARY_DIR}/rtl-blocks.jsonl CACHE INTERNAL "")
file(WRITE ${MEMGROVE_MANIFEST} "")

# Whatever links this can make every block by its name.
add_library(memgrove_rtl_blocks INTERFACE)
add_library(memgrove::rtl_blocks ALIAS memgrove_rtl_blocks)
target_link_libraries(memgrove_rtl_blocks INTERFACE memgrove::verilated)

function(memgrove_json_list result)
  list(TRANSFORM ARGN REPLACE "([\\\"])" "\\\\\\1")
  list(TRANSFORM ARGN REPLACE "^.+$" "\"\\0\"")
  list(JOIN ARGN ", " items)
  set(${result} "[${items}]" PARENT_SCOPE)
endfunction()

# A hash of all that decides a block's circuit, which comments and layout do not.
function(memgrove_block_hash result top parameters sources)
  set(text "${top} ${parameters}")
  foreach(source IN LISTS sources)
    file(READ ${source} content)
    string(REGEX REPLACE "//[^\n]*" "" content "${content}")
    string(APPEND text " ${content}")
  endforeach()
  string(REGEX REPLACE "[ \t\r\n]+" " " text "${text}")
  string(SHA256 hash "${text}")
  set(${result} ${hash} PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
endfunction()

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

  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target})
  set(wrap ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wrap_block.cmake)
  list(JOIN arg_KINDS "," kinds)
  add_custom_command(OUTPUT ${output}/block.cpp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${output}
    COMMAND ${MEMGROVE_VERILATOR} --cc -O3 --trace-fst --no-timing --timescale-override 1ps/1ps
      -Wno-fatal -Wno-lint --prefix V${target} --Mdir ${output} ${design}
    COMMAND ${CMAKE_COMMAND} -DNAME=${arg_NAME} -DCLASS=V${target} -DKINDS=${kinds}
      -DFOLDER=${output} -P ${wrap}
    DEPENDS ${files} ${wrap} ${MEMGROVE_VERILATOR}
    COMMENT "Verilating ${arg_NAME}"
    VERBATIM)
  add_library(${target} OBJECT ${output}/block.cpp)
  target_link_libraries(${target} PRIVATE memgrove_verilator_runtime memgrove::base)
  target_compile_options(${target} PRIVATE -w)

  if(arg_LIBRARY)
    target_link_libraries(${arg_LIBRARY} INTERFACE $<TARGET_OBJECTS:${target}>)
    add_dependencies(${arg_LIBRARY} ${target})
    return()
  endif()
  target_link_libraries(memgrove_rtl_blocks INTERFACE $<TARGET_OBJECTS:${target}>)
  add_dependencies(memgrove_rtl_blocks ${target})

  memgrove_block_hash(hash ${arg_TOP} "${arg_PARAMETERS}" "${files}")
  cmake_path(APPEND memgrove_SOURCE_DIR rtl OUTPUT_VARIABLE own_folder)
  cmake_path(IS_PREFIX own_folder ${CMAKE_CURRENT_SOURCE_DIR} own)
  string(REPLACE ON true own ${own})
  string(REPLACE OFF false own ${own})
  set(record ${CMAKE_CURRENT_SOURCE_DIR}/synthesis.json)
  foreach(field sources folders design arg_PARAMETERS)
    memgrove_json_list(${field} ${${field}})
  endforeach()
  file(APPEND ${MEMGROVE_MANIFEST}
    "{\"name\": \"${arg_NAME}\", \"top\": \"${arg_TOP}\", \"sources\": ${sources}, "
    "\"folders\": ${folders}, \"parameters\": ${arg_PARAMETERS}, \"verilator\": ${design}, "
    "\"hash\": \"${hash}\", \"record\": \"${record}\", \"own\": ${own}}\n")
endfunction()
