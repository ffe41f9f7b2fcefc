memgrove_test(masked SOURCES masked_test.cpp USES memgrove::leakage memgrove::test_cores)
