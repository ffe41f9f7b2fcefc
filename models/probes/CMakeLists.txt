memgrove_library(probes
  SOURCES bus_probe.cpp nonce_monitor.cpp shadow_memory.cpp tampering.cpp witness.cpp
  USES memgrove::bus memgrove::protection)
