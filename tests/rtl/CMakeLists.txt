memgrove_test(cores SOURCES cores_test.cpp USES memgrove::rtl_blocks)
