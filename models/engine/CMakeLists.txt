memgrove_library(engine
  SOURCES
    blocking_port.cpp
    blocking_server.cpp
    engine.cpp
    memory_port.cpp
    overlapping_port.cpp
    overlapping_server.cpp
    server.cpp
    statistics.cpp
  USES memgrove::bus memgrove::protection)
