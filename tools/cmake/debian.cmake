# cpack makes the packages memgrove and memgrove-dev, for the Debian release that it runs on.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The memgrove maintainers" CACHE STRING "Maintainer of the packages")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME memgrove)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "A SystemC/TLM-2.0 virtual prototype that runs RISC-V programs and traces
under SIT, ELM, Crystalor, MEAS and other schemes.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS libjs-chart.js)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "gcc-riscv64-linux-gnu, libc6-dev-riscv64-cross")

set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION
  "The models as static libraries, with their headers and a CMake package.
Using them needs GCC 16.")
set(depends libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libelf-dev libfmt-dev
  liblzma-dev libssl-dev libsystemc-dev libzstd-dev pkg-config zlib1g-dev)
if(MEMGROVE_TRANSLATOR)
  list(APPEND depends libxbyak-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)

include(CPack)
