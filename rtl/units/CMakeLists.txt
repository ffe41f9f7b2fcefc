# Each block has the name of its mode.
set(common unit_pkg.sv unit_fifo.sv)

memgrove_block(NAME pxor-mac TOP pxor_unit SOURCES ${common} pxor_unit.sv)
memgrove_block(NAME pxor-hash TOP pxor_unit PARAMETERS HasNonce=1'b0 NumberBits=48
  SOURCES ${common} pxor_unit.sv)

set(ocb ${common} ocb_masks.sv ocb_lane.sv ocb_offsets_by_products.sv ocb_offsets_by_rounds.sv
  flat_ocb_unit.sv)
memgrove_block(NAME flat-ocb-f TOP flat_ocb_unit PARAMETERS Multiplies=1'b0 SOURCES ${ocb})
memgrove_block(NAME flat-ocb-m TOP flat_ocb_unit SOURCES ${ocb})

set(sit ${common} sit_hash.sv sit_unit.sv)
memgrove_block(NAME sit-ae TOP sit_unit SOURCES ${sit})
memgrove_block(NAME sit-mac TOP sit_unit PARAMETERS Encrypts=1'b0 SOURCES ${sit})
memgrove_block(NAME sit-incremental-mac TOP sit_unit PARAMETERS Encrypts=1'b0 Incremental=1'b1
  SOURCES ${sit})

set(sponge ${common} meas_cipher.sv meas_sponge_unit.sv)
memgrove_block(NAME meas-v1-ae TOP meas_sponge_unit PARAMETERS Qarma=1'b0 SOURCES ${sponge})
memgrove_block(NAME meas-v1-enc TOP meas_sponge_unit PARAMETERS Qarma=1'b0 Authenticates=1'b0
  SOURCES ${sponge})
memgrove_block(NAME meas-v2-ae TOP meas_sponge_unit SOURCES ${sponge})
memgrove_block(NAME meas-v2-enc TOP meas_direct_unit
  SOURCES ${common} meas_cipher.sv meas_direct_unit.sv)

# With engine.masking = ti, these two keep their state in the core's three shares.
set(chain unit_pkg.sv chain_pkg.sv chain_control.sv)
memgrove_block(NAME sundae-aes TOP sundae_unit SOURCES ${chain} sundae_unit.sv)
memgrove_block(NAME sundae-aes-ti TOP sundae_unit PARAMETERS Shares=3 SOURCES ${chain} sundae_unit.sv)
memgrove_block(NAME aes-lbbb TOP lbbb_unit SOURCES ${chain} lbbb_unit.sv)
memgrove_block(NAME aes-lbbb-ti TOP lbbb_unit PARAMETERS Shares=3 SOURCES ${chain} lbbb_unit.sv)
