memgrove_library(platforms
  SOURCES
    child_process.cpp
    comparison.cpp
    configuration.cpp
    data_files.cpp
    hardware_results.cpp
    measurement.cpp
    platform.cpp
    platform_file.cpp
    platform_settings.cpp
    recovery_results.cpp
    request_log.cpp
    results.cpp
    run_results.cpp
    toml_file.cpp
    trials/attack_trials.cpp
    trials/bench.cpp
    trials/crash_trials.cpp
    trials/line_up.cpp
    trials/workload.cpp
  USES
    memgrove::cache
    memgrove::cosim
    memgrove::cpu
    memgrove::engine
    memgrove::memory
    memgrove::probes
    memgrove::traffic
    Boost::json)
target_link_libraries(memgrove_platforms PRIVATE tomlplusplus::tomlplusplus)
target_include_directories(memgrove_platforms PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(memgrove_platforms PRIVATE MEMGROVE_VERSION="${PROJECT_VERSION}")

file(GLOB data_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  devices/*.toml presets/*.toml studies/*.toml)
foreach(file IN LISTS data_files)
  configure_file(${file} ${MEMGROVE_DATA_DIR}/${file} COPYONLY)
endforeach()

add_subdirectory(workloads)
