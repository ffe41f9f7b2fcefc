# What the program, its RTL and its workloads need beyond the models' dependencies.
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json program_options)
find_package(Python3 3.15 REQUIRED GLOBAL)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_program(MEMGROVE_GUEST_COMPILER riscv64-linux-gnu-gcc REQUIRED)
find_program(MEMGROVE_VERILATOR verilator REQUIRED)
