set(MEMGROVE_WARNINGS -Wall -Wextra -Wshadow -Wnon-virtual-dtor)

# memgrove_library(NAME SOURCES ... [USES ...]) makes the static library memgrove::NAME.
function(memgrove_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(memgrove_${name} STATIC ${arg_SOURCES})
  add_library(memgrove::${name} ALIAS memgrove_${name})
  target_link_libraries(memgrove_${name} PUBLIC ${arg_USES})
  target_compile_options(memgrove_${name} PRIVATE ${MEMGROVE_WARNINGS})
  set_target_properties(memgrove_${name} PROPERTIES EXPORT_NAME ${name})
  memgrove_layer(memgrove_${name})
endfunction()
