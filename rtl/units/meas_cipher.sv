// Takes one block of a MEAS node or leaf through PRINCE or QARMA. The ciphers' words are little-endian
// in memory.
module meas_cipher #(
    parameter bit Qarma = 1'b1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic block_valid_i,
    output logic block_ready_o,
    input logic block_seals_i,
    input logic [63:0] block_address_i,
    // The words x1 and x0 of a sponge.
    input logic [127:0] block_key_i,

    input logic stored_in_valid_i,
    output logic stored_in_ready_o,
    input logic [63:0] stored_in_data_i,
    input logic plain_in_valid_i,
    output logic plain_in_ready_o,
    input logic [63:0] plain_in_data_i,
    output logic plain_out_valid_o,
    input logic plain_out_ready_i,
    output logic [63:0] plain_out_data_o,
    output logic stored_out_valid_o,
    input logic stored_out_ready_i,
    output logic [63:0] stored_out_data_o,

    output logic cipher_in_valid_o,
    input logic cipher_in_ready_i,
    output logic [127:0] cipher_key_o,
    output logic [63:0] cipher_tweak_o,
    output logic cipher_decrypt_o,
    output logic [63:0] cipher_data_o,
    input logic cipher_out_valid_i,
    output logic cipher_out_ready_o,
    input logic [63:0] cipher_data_i
);

  logic has_room, block_known, sealed;

  assign cipher_in_valid_o = block_valid_i && has_room
      && (block_seals_i ? plain_in_valid_i : stored_in_valid_i);
  assign cipher_key_o = Qarma ? {block_key_i[63:0], block_key_i[127:64]} : block_key_i;
  assign cipher_tweak_o = block_address_i;
  assign cipher_decrypt_o = !block_seals_i;
  assign cipher_data_o = unit_pkg::reversed_bytes(block_seals_i ? plain_in_data_i : stored_in_data_i);
  assign block_ready_o = cipher_in_valid_o && cipher_in_ready_i;
  assign plain_in_ready_o = block_ready_o && block_seals_i;
  assign stored_in_ready_o = block_ready_o && !block_seals_i;

  unit_fifo #(
      .Width(1),
      .Depth(4)
  ) u_directions (
      .clk_i,
      .rst_ni,
      .push_valid_i(block_ready_o),
      .push_ready_o(has_room),
      .push_data_i(block_seals_i),
      .pop_valid_o(block_known),
      .pop_ready_i(cipher_out_valid_i && cipher_out_ready_o),
      .pop_data_o(sealed)
  );

  assign stored_out_valid_o = block_known && cipher_out_valid_i && sealed;
  assign plain_out_valid_o = block_known && cipher_out_valid_i && !sealed;
  assign stored_out_data_o = unit_pkg::reversed_bytes(cipher_data_i);
  assign plain_out_data_o = stored_out_data_o;
  assign cipher_out_ready_o = sealed ? stored_out_ready_i : plain_out_ready_i;

endmodule
