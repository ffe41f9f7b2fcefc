memgrove_library(crypto
  SOURCES aes.cpp backend.cpp chain.cpp flat_ocb.cpp gift.cpp lengths.cpp masks.cpp meas.cpp
          mixers.cpp present.cpp prince.cpp pxor_hash.cpp pxor_mac.cpp qarma.cpp sha_256.cpp sit.cpp
          sundae.cpp xts.cpp kernels/portable.cpp kernels/x86.cpp
  USES memgrove::base)
target_link_libraries(memgrove_crypto PRIVATE OpenSSL::Crypto)
