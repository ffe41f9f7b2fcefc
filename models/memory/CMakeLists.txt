memgrove_library(memory
  SOURCES
    approximate_timing.cpp
    controller.cpp
    device_timing.cpp
    first_touch.cpp
    loose_channel.cpp
    loose_timing.cpp
    memory_settings.cpp
    scheduler.cpp
  USES memgrove::bus)
