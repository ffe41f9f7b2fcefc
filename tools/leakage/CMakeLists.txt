memgrove_library(leakage
  SOURCES
    assessment.cpp
    core_campaign.cpp
    correlation.cpp
    key_audit.cpp
    last_round.cpp
    leak.cpp
    leak_model.cpp
    platform_campaign.cpp
    t_test.cpp
    template_attack.cpp
    trace_export.cpp
  USES memgrove::platforms Threads::Threads)
target_include_directories(memgrove_leakage PUBLIC ${PROJECT_SOURCE_DIR}/tools)
# Their inner loops need the vectoriser.
set_source_files_properties(correlation.cpp leak_model.cpp t_test.cpp PROPERTIES COMPILE_OPTIONS -O3)
