# memgrove_guest_program(NAME OUTPUT_DIR dir SOURCES ... [OPTIONS ...]) makes the target guest_NAME,
# which builds the static RV64GC executable dir/NAME. Its bytes do not depend on where it is built.
function(memgrove_guest_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIR" "SOURCES;OPTIONS")
  set(compile ${MEMGROVE_GUEST_COMPILER} -O2 -Wall -Wextra -Wshadow
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. -ffile-prefix-map=${PROJECT_BINARY_DIR}=.)
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    list(APPEND compile -Werror)
  endif()

  set(object_dir ${CMAKE_CURRENT_BINARY_DIR}/guest_${name}.dir)
  file(MAKE_DIRECTORY ${object_dir} ${arg_OUTPUT_DIR})
  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME file)
    set(object ${object_dir}/${file}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${compile} ${arg_OPTIONS} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Compiling ${file} for guest program ${name}"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()

  add_custom_command(OUTPUT ${arg_OUTPUT_DIR}/${name}
    COMMAND ${compile} -static ${objects} ${arg_OPTIONS} -lm -o ${arg_OUTPUT_DIR}/${name}
    DEPENDS ${objects}
    COMMENT "Linking guest program ${name}"
    VERBATIM)
  add_custom_target(guest_${name} ALL DEPENDS ${arg_OUTPUT_DIR}/${name})
endfunction()
