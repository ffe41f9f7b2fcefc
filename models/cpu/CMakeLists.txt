# The instruction set, which every core shares. It has no SystemC.
memgrove_library(isa
  SOURCES isa/compressed.cpp isa/decode.cpp isa/execute.cpp isa/soft_float.cpp
  USES memgrove::base)

memgrove_library(cpu
  SOURCES blocking_pipeline.cpp cache_port.cpp code_cache.cpp core.cpp core_settings.cpp
    executor.cpp interpreter.cpp load_store_unit.cpp private_memory.cpp processor.cpp
    trace_core.cpp translations.cpp window.cpp
  USES memgrove::bus memgrove::isa memgrove::os memgrove::trace)

if(MEMGROVE_TRANSLATOR)
  target_sources(memgrove_cpu PRIVATE x86/translator.cpp)
  target_link_libraries(memgrove_cpu PRIVATE PkgConfig::Xbyak)
else()
  target_sources(memgrove_cpu PRIVATE no_host_code.cpp)
endif()
