memgrove_test(cosim
  SOURCES platform_test.cpp units_test.cpp
  USES memgrove::platforms memgrove::test_cores memgrove::vectors)
