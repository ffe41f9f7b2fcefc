memgrove_library(protection
  SOURCES
    catalogue.cpp
    cipher_units.cpp
    ciphers.cpp
    cost.cpp
    design.cpp
    fixed_latency.cpp
    hardware/core_catalogue.cpp
    hardware/core_masking.cpp
    hardware/datapath.cpp
    hardware/job_timer.cpp
    hardware/planned_sequencer.cpp
    hardware/rtl_unit.cpp
    hardware/synthesis_figures.cpp
    hardware/twin_core.cpp
    hardware/unit_clock.cpp
    hardware/unit_design.cpp
    hardware/unit_pool.cpp
    hardware/vector_line.cpp
    inventory.cpp
    key_tree/key_tree.cpp
    key_tree/key_tree_image.cpp
    key_tree/repair.cpp
    key_tree/untimed.cpp
    layout.cpp
    modes/ascon_mode.cpp
    modes/chained_mode.cpp
    modes/flat_ocb_mode.cpp
    modes/lightweight_modes.cpp
    modes/meas_modes.cpp
    modes/modes.cpp
    modes/plan.cpp
    modes/pxor_modes.cpp
    modes/sha_256_mode.cpp
    modes/sit_modes.cpp
    modes/xts_mode.cpp
    nonce_tree/counter_format.cpp
    nonce_tree/counter_pool.cpp
    nonce_tree/debug_access.cpp
    nonce_tree/gather.cpp
    nonce_tree/morphable.cpp
    nonce_tree/nonce_tree.cpp
    nonce_tree/persistence.cpp
    nonce_tree/restart.cpp
    recovery/rebuild.cpp
    recovery/recovery_cost.cpp
    recovery/redo_log.cpp
    recovery/shadow_table.cpp
    resolution.cpp
    scheme.cpp
    serial_tree/links.cpp
    serial_tree/rewrite.cpp
    serial_tree/serial_tree.cpp
    serial_tree/untimed.cpp
    settings.cpp
    trailer_store.cpp
    tree_image.cpp
    treeless.cpp
    unprotected.cpp
  USES memgrove::crypto)

# A user's files go into each executable as sources. Nothing refers to them, so a linker would leave
# them out of a library.
set(MEMGROVE_SCHEMES "" CACHE STRING "C++ files that add modes and schemes, as in docs/extending.md")
add_library(memgrove_user_schemes INTERFACE)
foreach(source IN LISTS MEMGROVE_SCHEMES)
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_SOURCE_DIR})
  target_sources(memgrove_user_schemes INTERFACE ${source})
endforeach()
