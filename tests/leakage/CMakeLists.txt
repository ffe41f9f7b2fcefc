memgrove_test(leakage SOURCES leakage_test.cpp USES memgrove::leakage memgrove::test_cores)
