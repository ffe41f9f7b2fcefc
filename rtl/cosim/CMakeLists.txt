memgrove_library(cosim
  SOURCES feeds.cpp rtl_sequencer.cpp verilated_units.cpp
  USES memgrove::rtl_blocks)
