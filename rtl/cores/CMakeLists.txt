set(aes aes_sbox_pkg.sv aes_pkg.sv)
set(counted iteration_control.sv counted_control.sv)

set(directions encrypt decrypt)
set(flags 1'b0 1'b1)
foreach(direction flag IN ZIP_LISTS directions flags)
  memgrove_block(NAME aes-${direction}-pipelined TOP aes_pipelined PARAMETERS Decrypt=${flag}
    SOURCES ${aes} pipeline_control.sv aes_stage.sv aes_pipelined.sv)
  memgrove_block(NAME aes-${direction}-round TOP aes_round PARAMETERS Decrypt=${flag}
    SOURCES ${aes} ${counted} aes_stage.sv aes_round.sv)
  memgrove_block(NAME aes-${direction}-serial TOP aes_serial PARAMETERS Decrypt=${flag}
    SOURCES ${aes} iteration_control.sv aes_serial.sv)
endforeach()

memgrove_block(NAME aes4-round TOP aes4_round SOURCES ${aes} ${counted} aes4_round.sv)
memgrove_block(NAME aes4-serial TOP aes4_serial SOURCES ${aes} iteration_control.sv aes4_serial.sv)

foreach(cipher prince qarma)
  memgrove_block(NAME ${cipher}-pipelined TOP ${cipher}_pipelined
    SOURCES cells_pkg.sv ${cipher}_pkg.sv pipeline_control.sv ${cipher}_pipelined.sv)
  memgrove_block(NAME ${cipher}-round TOP ${cipher}_round
    SOURCES cells_pkg.sv ${cipher}_pkg.sv ${counted} ${cipher}_round.sv)
endforeach()

foreach(rounds RANGE 1 8)
  memgrove_block(NAME ascon-${rounds} TOP ascon PARAMETERS RoundsPerCycle=${rounds}
    SOURCES ascon_pkg.sv iteration_control.sv ascon.sv)
endforeach()

memgrove_block(NAME multiplier TOP multiplier SOURCES pipeline_control.sv multiplier.sv)
