set(plain ../cores)
set(multiplier ${plain}/aes_sbox_pkg.sv masking_pkg.sv lanes_pkg.sv masked_multiplier.sv)
set(sbox ${multiplier} tower_pkg.sv delay_line.sv masked_sbox.sv)
set(aes ${sbox} ${plain}/aes_pkg.sv ${plain}/iteration_control.sv)

set(dom1 Shares=2)
set(dom2 Shares=3)
set(dom3 Shares=4)
set(ti Shares=3 Threshold=1'b1)
set(encrypt Decrypt=1'b0)
set(decrypt Decrypt=1'b1)

foreach(masking dom1 dom2 dom3 ti)
  memgrove_block(NAME aes-sbox-${masking} TOP masked_sbox_core PARAMETERS ${${masking}}
    SOURCES ${sbox} ${plain}/pipeline_control.sv masked_sbox_core.sv)
  foreach(direction encrypt decrypt)
    memgrove_block(NAME aes-${direction}-serial-${masking} TOP masked_aes_serial
      PARAMETERS ${${direction}} ${${masking}} SOURCES ${aes} masked_aes_serial.sv)
  endforeach()
endforeach()

foreach(masking dom1 dom2 dom3)
  foreach(direction encrypt decrypt)
    memgrove_block(NAME aes-${direction}-round-${masking} TOP masked_aes_round
      PARAMETERS ${${direction}} ${${masking}}
      SOURCES ${aes} ${plain}/counted_control.sv masked_aes_round.sv)
  endforeach()
  memgrove_block(NAME ascon-${masking} TOP masked_ascon PARAMETERS ${${masking}}
    SOURCES ${multiplier} ${plain}/ascon_pkg.sv ${plain}/iteration_control.sv masked_ascon.sv)
endforeach()

memgrove_block(NAME aes-sbox TOP plain_sbox_core
  SOURCES ${plain}/aes_sbox_pkg.sv ${plain}/pipeline_control.sv plain_sbox_core.sv)
memgrove_block(NAME trivium TOP trivium SOURCES trivium.sv)
