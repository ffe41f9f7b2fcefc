# A folder may include only what it links, and link only folders that were added before it. The
# compiler cannot see to that, since the models share one include path.

# Records which folders the calling one reaches through `target`.
function(memgrove_layer target)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${memgrove_SOURCE_DIR}
    OUTPUT_VARIABLE folder)
  set_property(TARGET ${target} PROPERTY MEMGROVE_LAYER ${folder})
  set_property(GLOBAL APPEND PROPERTY MEMGROVE_LAYERS ${folder})
  set_property(GLOBAL APPEND PROPERTY MEMGROVE_REACH_${folder} ${folder})

  get_property(uses TARGET ${target} PROPERTY LINK_LIBRARIES)
  list(FILTER uses INCLUDE REGEX "^memgrove::")
  foreach(used IN LISTS uses)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${folder} cannot use ${used}, which is not below it")
    endif()
    get_property(below TARGET ${used} PROPERTY MEMGROVE_LAYER)
    get_property(reach GLOBAL PROPERTY MEMGROVE_REACH_${below})
    set_property(GLOBAL APPEND PROPERTY MEMGROVE_REACH_${folder} ${reach})
  endforeach()
endfunction()

# Checks the includes of every folder so far, each time that `target` is linked.
function(memgrove_check_layers target)
  get_property(folders GLOBAL PROPERTY MEMGROVE_LAYERS)
  list(REMOVE_DUPLICATES folders)
  set(table "")
  foreach(folder IN LISTS folders)
    get_property(reach GLOBAL PROPERTY MEMGROVE_REACH_${folder})
    list(REMOVE_DUPLICATES reach)
    list(JOIN reach " " reach)
    string(APPEND table "${reach}\n")
  endforeach()
  file(WRITE ${memgrove_BINARY_DIR}/layers.txt ${table})
  add_custom_command(TARGET ${target} PRE_LINK
    COMMAND ${CMAKE_COMMAND} -DROOT=${memgrove_SOURCE_DIR} -DTABLE=${memgrove_BINARY_DIR}/layers.txt
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_layers.cmake
    VERBATIM)
endfunction()
