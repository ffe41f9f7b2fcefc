add_subdirectory(verilated)
add_subdirectory(cores)
add_subdirectory(units)
add_subdirectory(cosim)
