# Each line of TABLE is a folder of ROOT, followed by the others that it may include.
cmake_minimum_required(VERSION 4.4)

file(STRINGS ${TABLE} rows)
foreach(row IN LISTS rows)
  string(REPLACE " " ";" reach "${row}")
  list(GET reach 0 folder)
  # These two are on the include path.
  list(TRANSFORM reach REPLACE "^(models|tools)/" "")
  list(JOIN reach "|" allowed)

  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.[ch]pp)
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include \".*/")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${allowed})/[^.]")
    foreach(include IN LISTS includes)
      message(SEND_ERROR "${file}: ${include} reaches a folder that ${folder} does not use")
    endforeach()
  endforeach()
endforeach()
