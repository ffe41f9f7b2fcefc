# `memgrove report` runs this package from among the data files. The build needs none of its modules.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  *.py requirements.txt templates/*)
foreach(file IN LISTS files)
  configure_file(${file} ${MEMGROVE_DATA_DIR}/report/${file} COPYONLY)
endforeach()
