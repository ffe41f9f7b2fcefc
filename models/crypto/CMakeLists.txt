memgrove_library(crypto
  SOURCES aes.cpp backend.cpp chain.cpp flat_ocb.cpp gift.cpp lengths.cpp masks.cpp meas.cpp
          mixers.cpp present.cpp prince.cpp pxor_hash.cpp pxor_mac.cpp qarma.cpp sit.cpp sundae.cpp
          xts.cpp kernels/portable.cpp kernels/x86.cpp
  USES memgrove::base)
target_sources(memgrove_crypto PRIVATE sha_256.cpp)
target_link_libraries(memgrove_crypto PRIVATE OpenSSL::Crypto)
