memgrove_library(crypto
  SOURCES aes.cpp backend.cpp flat_ocb.cpp lengths.cpp masks.cpp meas.cpp mixers.cpp prince.cpp
          pxor_hash.cpp pxor_mac.cpp qarma.cpp sit.cpp xts.cpp kernels/portable.cpp kernels/x86.cpp
  USES memgrove::base)
