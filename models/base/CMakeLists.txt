memgrove_library(base
  SOURCES cache_directory.cpp calendar.cpp interruption.cpp parameters.cpp quantity.cpp
          sparse_memory.cpp sparse_table.cpp zero_pages.cpp
  USES Boost::headers fmt::fmt)
target_include_directories(memgrove_base PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/models>)
target_compile_features(memgrove_base PUBLIC cxx_std_23)
