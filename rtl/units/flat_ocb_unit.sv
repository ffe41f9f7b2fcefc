// Flat-OCB (ELM, section 6.2), with offsets from a multiplier (-m) or from four AES rounds (-f). The
// inverse core opens while the cipher core seals. Plaintext that a write keeps goes out to the
// engine's buffer and comes back from it.
module flat_ocb_unit #(
    parameter bit Multiplies = 1'b1,
    localparam int OffsetKeyBits = Multiplies ? 256 : 512,
    localparam int HelperKeyBits = Multiplies ? 64 : 512,
    localparam int HelperBits = Multiplies ? 64 : 128
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [255:0] aes_key_i,
    input logic [127:0] l_i,
    input logic [OffsetKeyBits-1:0] offset_keys_i,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_blocks_i,
    input logic [127:0] job_old_nonce_i,
    input logic [127:0] job_new_nonce_i,

    input logic stored_in_valid_i,
    output logic stored_in_ready_o,
    input logic [127:0] stored_in_data_i,
    input logic plain_in_valid_i,
    output logic plain_in_ready_o,
    input logic [127:0] plain_in_data_i,
    output logic plain_out_valid_o,
    input logic plain_out_ready_i,
    output logic [127:0] plain_out_data_o,
    output logic stored_out_valid_o,
    input logic stored_out_ready_i,
    output logic [127:0] stored_out_data_o,
    output logic old_tag_valid_o,
    input logic old_tag_ready_i,
    output logic [127:0] old_tag_data_o,
    output logic new_tag_valid_o,
    input logic new_tag_ready_i,
    output logic [127:0] new_tag_data_o,

    output logic cipher_in_valid_o,
    input logic cipher_in_ready_i,
    output logic [255:0] cipher_key_o,
    output logic [127:0] cipher_data_o,
    input logic cipher_out_valid_i,
    output logic cipher_out_ready_o,
    input logic [127:0] cipher_data_i,

    output logic inverse_in_valid_o,
    input logic inverse_in_ready_i,
    output logic [255:0] inverse_key_o,
    output logic inverse_decrypt_o,
    output logic [127:0] inverse_data_o,
    input logic inverse_out_valid_i,
    output logic inverse_out_ready_o,
    input logic [127:0] inverse_data_i,

    output logic helper_in_valid_o,
    input logic helper_in_ready_i,
    output logic [HelperKeyBits-1:0] helper_key_o,
    output logic [HelperBits-1:0] helper_data_o,
    input logic helper_out_valid_i,
    output logic helper_out_ready_o,
    input logic [HelperBits-1:0] helper_data_i
);

  assign cipher_key_o = aes_key_i;
  assign inverse_key_o = aes_key_i;
  assign inverse_decrypt_o = 1'b1;

  logic pass_valid, pass_ready, pass_is_new, cipher_has_room, inverse_has_room;
  logic [127:0] pass_offset;
  unit_pkg::count_t pass_blocks;

  if (Multiplies) begin : g_products
    ocb_offsets_by_products u_offsets (
        .clk_i,
        .rst_ni,
        .offset_keys_i,
        .job_valid_i,
        .job_ready_o,
        .job_operation_i,
        .job_blocks_i,
        .job_old_nonce_i,
        .job_new_nonce_i,
        .pass_valid_o(pass_valid),
        .pass_ready_i(pass_ready),
        .pass_offset_o(pass_offset),
        .pass_blocks_o(pass_blocks),
        .pass_is_new_o(pass_is_new),
        .helper_in_valid_o,
        .helper_in_ready_i,
        .helper_key_o,
        .helper_data_o,
        .helper_out_valid_i,
        .helper_out_ready_o,
        .helper_data_i
    );
  end else begin : g_rounds
    ocb_offsets_by_rounds u_offsets (
        .clk_i,
        .rst_ni,
        .offset_keys_i,
        .job_valid_i,
        .job_ready_o,
        .job_operation_i,
        .job_blocks_i,
        .job_old_nonce_i,
        .job_new_nonce_i,
        .pass_valid_o(pass_valid),
        .pass_ready_i(pass_ready),
        .pass_offset_o(pass_offset),
        .pass_blocks_o(pass_blocks),
        .pass_is_new_o(pass_is_new),
        .helper_in_valid_o,
        .helper_in_ready_i,
        .helper_key_o,
        .helper_data_o,
        .helper_out_valid_i,
        .helper_out_ready_o,
        .helper_data_i
    );
  end

  assign pass_ready = cipher_has_room && (pass_is_new || inverse_has_room);

  // An old pass needs only its tag's mask from the cipher, which is thus first and last.
  logic enciphered, enciphered_taken, enciphered_tag, enciphered_last, plain_last, can_sum;
  logic deciphered, deciphered_taken, deciphered_last, unused_tag, unused_last;

  ocb_lane #(
      .MasksTag(1'b1),
      .PassesInCore(6)
  ) u_cipher_lane (
      .clk_i,
      .rst_ni,
      .l_i,
      .pass_valid_i(pass_valid && pass_ready),
      .pass_ready_o(cipher_has_room),
      .pass_offset_i(pass_offset),
      .pass_blocks_i(pass_is_new ? pass_blocks : '0),
      .text_valid_i(plain_in_valid_i && can_sum),
      .text_ready_o(plain_in_ready_o),
      .text_data_i(plain_in_data_i),
      .text_last_o(plain_last),
      .result_valid_o(enciphered),
      .result_ready_i(enciphered_taken),
      .result_data_o(stored_out_data_o),
      .result_is_tag_o(enciphered_tag),
      .result_last_o(enciphered_last),
      .core_in_valid_o(cipher_in_valid_o),
      .core_in_ready_i(cipher_in_ready_i),
      .core_data_o(cipher_data_o),
      .core_out_valid_i(cipher_out_valid_i),
      .core_out_ready_o(cipher_out_ready_o),
      .core_data_i(cipher_data_i)
  );

  ocb_lane #(
      .MasksTag(1'b0),
      .PassesInCore(4)
  ) u_inverse_lane (
      .clk_i,
      .rst_ni,
      .l_i,
      .pass_valid_i(pass_valid && pass_ready && !pass_is_new),
      .pass_ready_o(inverse_has_room),
      .pass_offset_i(pass_offset),
      .pass_blocks_i(pass_blocks),
      .text_valid_i(stored_in_valid_i),
      .text_ready_o(stored_in_ready_o),
      .text_data_i(stored_in_data_i),
      .text_last_o(unused_last),
      .result_valid_o(deciphered),
      .result_ready_i(deciphered_taken),
      .result_data_o(plain_out_data_o),
      .result_is_tag_o(unused_tag),
      .result_last_o(deciphered_last),
      .core_in_valid_o(inverse_in_valid_o),
      .core_in_ready_i(inverse_in_ready_i),
      .core_data_o(inverse_data_o),
      .core_out_valid_i(inverse_out_valid_i),
      .core_out_ready_o(inverse_out_ready_o),
      .core_data_i(inverse_data_i)
  );

  // The old tag is the sum of its mask and the plaintext, which come in either order.
  logic old_mask, takes_old_mask, has_mask_q, has_blocks_q, old_leaves;

  assign old_tag_valid_o = has_mask_q && has_blocks_q;
  assign old_leaves = old_tag_valid_o && old_tag_ready_i;
  assign old_mask = enciphered_tag && enciphered_last;
  assign takes_old_mask = enciphered && old_mask && (!has_mask_q || old_leaves);
  assign plain_out_valid_o = deciphered && (!has_blocks_q || old_leaves);
  assign deciphered_taken = plain_out_valid_o && plain_out_ready_i;

  always_ff @(posedge clk_i) begin
    old_tag_data_o <= (old_leaves ? '0 : old_tag_data_o) ^ (takes_old_mask ? stored_out_data_o : '0)
        ^ (deciphered_taken ? plain_out_data_o : '0);
    has_mask_q <= takes_old_mask || has_mask_q && !old_leaves;
    has_blocks_q <= deciphered_taken && deciphered_last || has_blocks_q && !old_leaves;
    if (!rst_ni) {old_tag_data_o, has_mask_q, has_blocks_q} <= '0;
  end

  // The new plaintext is summed on its way in, and that sum waits for the last block to come out.
  logic takes_new_mask, sealed_last, unused_summed;
  logic [127:0] checksum_q, checksum;

  unit_fifo #(
      .Width(128),
      .Depth(4)
  ) u_checksums (
      .clk_i,
      .rst_ni,
      .push_valid_i(plain_in_ready_o && plain_last),
      .push_ready_o(can_sum),
      .push_data_i(checksum_q ^ plain_in_data_i),
      .pop_valid_o(unused_summed),
      .pop_ready_i(sealed_last),
      .pop_data_o(checksum)
  );

  assign takes_new_mask = enciphered && enciphered_tag && !old_mask
      && (!new_tag_valid_o || new_tag_ready_i);
  assign stored_out_valid_o = enciphered && !enciphered_tag;
  assign sealed_last = stored_out_valid_o && stored_out_ready_i && enciphered_last;
  assign enciphered_taken = enciphered_tag ? takes_old_mask || takes_new_mask : stored_out_ready_i;

  always_ff @(posedge clk_i) begin
    if (plain_in_ready_o) checksum_q <= plain_last ? '0 : checksum_q ^ plain_in_data_i;
    if (takes_new_mask) new_tag_data_o <= stored_out_data_o;
    if (sealed_last) new_tag_data_o <= new_tag_data_o ^ checksum;
    new_tag_valid_o <= sealed_last || new_tag_valid_o && !new_tag_ready_i;
    if (!rst_ni) {checksum_q, new_tag_valid_o} <= '0;
  end

endmodule
