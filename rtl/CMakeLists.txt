add_subdirectory(verilated)
add_subdirectory(cores)
