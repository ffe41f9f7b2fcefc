memgrove_library(sweep
  SOURCES
    axis_reader.cpp
    command_line.cpp
    designs.cpp
    files.cpp
    folder.cpp
    jobs.cpp
    measures.cpp
    plan.cpp
    points.cpp
    process.cpp
    quotes.cpp
    runner.cpp
    slurm.cpp
    study.cpp
    summary.cpp
  USES memgrove::platforms memgrove::terminal)
target_link_libraries(memgrove_sweep PRIVATE PkgConfig::Compression tomlplusplus::tomlplusplus)
