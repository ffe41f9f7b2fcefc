// SIT's MAC or, if it encrypts, its AE, as the ELM paper generalises them. The AES core makes the old
// and the new pad of each block in turn, and then the tags' masks, while the multiplier hashes. New
// ciphertext is hashed from the engine's buffer.
module sit_unit #(
    parameter bit Encrypts = 1'b1,
    parameter bit Incremental = 1'b0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [255:0] aes_key_i,
    input logic [255:0] pad_key_i,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_blocks_i,
    input unit_pkg::count_t job_count_i,
    input logic [127:0] job_old_nonce_i,
    input logic [127:0] job_new_nonce_i,

    input logic word_in_valid_i,
    output logic word_in_ready_o,
    input logic [127:0] word_in_data_i,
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
    output logic [63:0] old_tag_data_o,
    output logic new_tag_valid_o,
    input logic new_tag_ready_i,
    output logic [63:0] new_tag_data_o,

    output logic cipher_in_valid_o,
    input logic cipher_in_ready_i,
    output logic [255:0] cipher_key_o,
    output logic [127:0] cipher_data_o,
    input logic cipher_out_valid_i,
    output logic cipher_out_ready_o,
    input logic [127:0] cipher_data_i,

    output logic helper_in_valid_o,
    input logic helper_in_ready_i,
    output logic [63:0] helper_key_o,
    output logic [63:0] helper_data_o,
    input logic helper_out_valid_i,
    output logic helper_out_ready_o,
    input logic [63:0] helper_data_i
);

  // The cipher goes through one slot for each block's pads, and one for the masks.
  unit_pkg::count_t slot_q;
  logic old_done_q, cipher_done_q, hash_done_q;
  logic at_masks, at_new, slot_done, asked, has_room, cipher_done, hash_ends, hash_done;
  logic [127:0] nonce;

  assign at_masks = !Encrypts || slot_q == job_blocks_i;
  assign at_new = old_done_q || !job_operation_i.has_old;
  assign slot_done = at_new || !job_operation_i.has_new;
  assign nonce = at_new ? job_new_nonce_i : job_old_nonce_i;
  assign cipher_in_valid_o = job_valid_i && !cipher_done_q && has_room;
  assign cipher_key_o = at_masks ? aes_key_i : pad_key_i;
  assign cipher_data_o = at_masks ? nonce : {nonce[127:64] + 64'({slot_q, 4'b0}), nonce[63:0]};
  assign asked = cipher_in_valid_o && cipher_in_ready_i;

  assign cipher_done = cipher_done_q || asked && at_masks && slot_done;
  assign hash_done = hash_done_q || hash_ends;
  assign job_ready_o = cipher_done && hash_done;

  always_ff @(posedge clk_i) begin
    if (asked) old_done_q <= !slot_done;
    if (asked && slot_done) slot_q <= at_masks ? '0 : slot_q + 1'b1;
    cipher_done_q <= cipher_done && !job_ready_o;
    hash_done_q <= hash_done && !job_ready_o;
    if (!rst_ni) {slot_q, old_done_q, cipher_done_q, hash_done_q} <= '0;
  end

  logic call_known, answered, is_mask, is_new, needs_sum, has_sum, tag_valid, tag_taken, takes_pad;
  logic [63:0] sum;

  sit_hash #(
      .Incremental(Incremental)
  ) u_hash (
      .clk_i,
      .rst_ni,
      .job_valid_i(job_valid_i && !hash_done_q),
      .job_ready_o(hash_ends),
      .job_operation_i,
      .job_old_words_i(Encrypts ? job_blocks_i << 1 : job_blocks_i),
      .job_new_words_i(job_count_i),
      .word_in_valid_i,
      .word_in_ready_o,
      .word_in_data_i,
      .sum_valid_o(has_sum),
      .sum_ready_i(tag_taken && needs_sum),
      .sum_data_o(sum),
      .helper_in_valid_o,
      .helper_in_ready_i,
      .helper_key_o,
      .helper_data_o,
      .helper_out_valid_i,
      .helper_out_ready_o,
      .helper_data_i
  );

  unit_fifo #(
      .Width(3),
      .Depth(12)
  ) u_calls (
      .clk_i,
      .rst_ni,
      .push_valid_i(asked),
      .push_ready_o(has_room),
      .push_data_i({at_masks, at_new, at_new || !job_operation_i.partial}),
      .pop_valid_o(call_known),
      .pop_ready_i(cipher_out_valid_i && cipher_out_ready_o),
      .pop_data_o({is_mask, is_new, needs_sum})
  );

  assign answered = call_known && cipher_out_valid_i;
  assign tag_valid = answered && is_mask && (has_sum || !needs_sum);
  assign old_tag_valid_o = tag_valid && !is_new;
  assign new_tag_valid_o = tag_valid && is_new;
  assign old_tag_data_o = cipher_data_i[127:64] ^ (needs_sum ? sum : '0);
  assign new_tag_data_o = old_tag_data_o;
  assign tag_taken = tag_valid && (is_new ? new_tag_ready_i : old_tag_ready_i);
  assign cipher_out_ready_o = !answered || (is_mask ? tag_taken : takes_pad);

  if (Encrypts) begin : g_pads
    logic has_pad, pad_is_new;
    logic [127:0] pad;

    unit_fifo #(
        .Width(129),
        .Depth(4),
        .FallThrough(1'b1)
    ) u_pads (
        .clk_i,
        .rst_ni,
        .push_valid_i(answered && !is_mask),
        .push_ready_o(takes_pad),
        .push_data_i({is_new, cipher_data_i}),
        .pop_valid_o(has_pad),
        .pop_ready_i(stored_in_ready_o || plain_in_ready_o),
        .pop_data_o({pad_is_new, pad})
    );

    assign plain_out_valid_o = has_pad && !pad_is_new && stored_in_valid_i;
    assign stored_out_valid_o = has_pad && pad_is_new && plain_in_valid_i;
    assign stored_in_ready_o = plain_out_valid_o && plain_out_ready_i;
    assign plain_in_ready_o = stored_out_valid_o && stored_out_ready_i;
    assign plain_out_data_o = pad ^ (pad_is_new ? plain_in_data_i : stored_in_data_i);
    assign stored_out_data_o = plain_out_data_o;
  end else begin : g_no_pads
    logic unused;

    assign {takes_pad, plain_out_valid_o, stored_out_valid_o} = '0;
    assign {stored_in_ready_o, plain_in_ready_o, plain_out_data_o, stored_out_data_o} = '0;
    assign unused = ^{stored_in_valid_i, stored_in_data_i, plain_in_valid_i, plain_in_data_i,
                      plain_out_ready_i, stored_out_ready_i, cipher_data_i[63:0]};
  end

endmodule
