# What the command line and sweeps share: tables, progress, and reading a result's fields.
memgrove_library(terminal SOURCES fields.cpp progress.cpp table.cpp USES memgrove::base Boost::json)
target_include_directories(memgrove_terminal PUBLIC ${PROJECT_SOURCE_DIR}/tools)
