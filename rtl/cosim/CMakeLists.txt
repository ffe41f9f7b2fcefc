memgrove_library(cosim
  SOURCES chained_feeds.cpp feeds.cpp rtl_sequencer.cpp verilated_units.cpp
  USES memgrove::rtl_blocks)
