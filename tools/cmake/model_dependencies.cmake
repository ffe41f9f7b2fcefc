# What the models link. An installed memgrove includes this file too.
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(Compression REQUIRED IMPORTED_TARGET zlib liblzma libzstd)
pkg_check_modules(LibElf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc tlm)
if(MEMGROVE_TRANSLATOR)
  pkg_check_modules(Xbyak REQUIRED IMPORTED_TARGET xbyak)
endif()

# SystemC 2 needs SC_HAS_PROCESS, and SystemC 3 warns of it.
if(SystemC_systemc_VERSION VERSION_GREATER_EQUAL 3)
  target_compile_definitions(PkgConfig::SystemC INTERFACE SC_ALLOW_DEPRECATED_IEEE_API)
endif()

# SystemC links only with code that names the C++ standard the library was built with.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::SystemC)
  foreach(standard 201703L 202002L 201402L)
    set(CMAKE_REQUIRED_DEFINITIONS -DSC_CPLUSPLUS=${standard})
    check_cxx_source_compiles(
      "#include <systemc>\nint sc_main(int, char**) { return 0; }" SYSTEMC_IS_${standard})
    if(SYSTEMC_IS_${standard})
      target_compile_definitions(PkgConfig::SystemC INTERFACE SC_CPLUSPLUS=${standard})
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Cannot link with SystemC as C++14, C++17 or C++20")
endblock()
