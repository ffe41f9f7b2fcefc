# Writes the guest's system call names and numbers, to `header`. RISC-V has Linux's generic table,
# which every host's kernel headers hold, with these options and one call of its own.
function(memgrove_write_call_numbers header)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/call_numbers.cpp)
  file(WRITE ${source} [[
#define __ARCH_WANT_NEW_STAT
#define __ARCH_WANT_SET_GET_RLIMIT
#define __ARCH_WANT_SYS_CLONE3
#define __ARCH_WANT_MEMFD_SECRET
#include <asm-generic/unistd.h>
#define __NR_riscv_flush_icache (__NR_arch_specific_syscall + 15)
]])
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -E -dM ${source}
    OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "#define __NR_[a-z0-9_]+" names "${macros}")
  list(TRANSFORM names REPLACE "#define __NR_" "")
  list(REMOVE_ITEM names arch_specific_syscall syscalls)
  list(SORT names)

  # Some numbers are defined through others, so the preprocessor expands them.
  foreach(name IN LISTS names)
    file(APPEND ${source} "${name} = __NR_${name},\n")
    string(APPEND call_names "    case CallNumber::${name}: return \"${name}\";\n")
  endforeach()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -E -P ${source}
    OUTPUT_VARIABLE call_enumerators COMMAND_ERROR_IS_FATAL ANY)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/call_numbers.hpp.in ${header} @ONLY)
endfunction()
