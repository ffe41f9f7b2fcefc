memgrove_test(protection SOURCES cost_test.cpp counters_test.cpp scheme_test.cpp USES memgrove::protection)
