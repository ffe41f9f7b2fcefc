# The component `program` is what runs; `dev` is the models as a library. Every path is relative to
# the prefix, so that it can move.
include(CMakePackageConfigHelpers)

if(MEMGROVE_PROGRAM)
  install(TARGETS memgrove DESTINATION bin COMPONENT program)
  install(DIRECTORY ${MEMGROVE_DATA_DIR} DESTINATION share COMPONENT program
    PATTERN __pycache__ EXCLUDE)
  install(FILES ${PROJECT_BINARY_DIR}/memgrove.1 DESTINATION share/man/man1 COMPONENT program)
  install(FILES README.md CHANGELOG.md DESTINATION share/doc/memgrove COMPONENT program)
  install(DIRECTORY docs DESTINATION share/doc/memgrove COMPONENT program)
  install(FILES platforms/workloads/memgrove_roi.h DESTINATION share/memgrove COMPONENT program)

  # The system's C++ runtime may be older than the compiler's. Linking ours statically would put two
  # in one process, since SystemC and Boost load the shared one, so the program takes a private copy.
  # Unless the build has that path too, CMake pads its own with entries that mean the working folder.
  set_target_properties(memgrove PROPERTIES INSTALL_RPATH $ORIGIN/../lib/memgrove
    INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  foreach(library libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(REAL_PATH ${path} path)
    install(FILES ${path} DESTINATION lib/memgrove RENAME ${library} COMPONENT program)
  endforeach()
endif()

get_property(folders DIRECTORY models PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_property(libraries DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM libraries memgrove_user_schemes)
  install(TARGETS ${libraries} EXPORT memgrove-targets
    ARCHIVE DESTINATION lib COMPONENT dev
    INCLUDES DESTINATION include/memgrove)
endforeach()
install(DIRECTORY models/ DESTINATION include/memgrove COMPONENT dev FILES_MATCHING PATTERN *.hpp)
install(FILES ${PROJECT_BINARY_DIR}/models/os/include/os/call_numbers.hpp
  DESTINATION include/memgrove/os COMPONENT dev)

configure_file(tools/cmake/memgrove-config.cmake.in package/memgrove-config.cmake @ONLY)
write_basic_package_version_file(package/memgrove-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT memgrove-targets NAMESPACE memgrove:: DESTINATION lib/cmake/memgrove COMPONENT dev)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/memgrove COMPONENT dev)
install(FILES tools/cmake/model_dependencies.cmake DESTINATION lib/cmake/memgrove COMPONENT dev)

include(${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
