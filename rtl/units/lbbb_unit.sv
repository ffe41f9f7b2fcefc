// AES-LBBB (Naito et al., sections 3.1 and 5.1). The unit holds the key state, which the core's key
// schedule would destroy, and the other half of the state waits in the core. A call takes two steps:
// one updates the key state, and one starts the core. Shares never meet, since the mode is linear.
//
// The word stream gives the nonce, each pair of blocks of associated data with its second block
// first, and then the message.
module lbbb_unit #(
    parameter int Shares = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [128*Shares-1:0] aes_key_i,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    // Blocks of the message, pairs of the associated data, and the bytes in the last of each.
    input unit_pkg::count_t job_blocks_i,
    input unit_pkg::count_t job_count_i,
    input chain_pkg::length_t job_blocks_tail_i,
    input chain_pkg::length_t job_count_tail_i,

    input logic word_in_valid_i,
    output logic word_in_ready_o,
    input logic [128*Shares-1:0] word_in_data_i,
    output logic plain_out_valid_o,
    input logic plain_out_ready_i,
    output logic [128*Shares-1:0] plain_out_data_o,
    output logic stored_out_valid_o,
    input logic stored_out_ready_i,
    output logic [128*Shares-1:0] stored_out_data_o,
    output logic old_tag_valid_o,
    input logic old_tag_ready_i,
    output logic [128*Shares-1:0] old_tag_data_o,
    output logic new_tag_valid_o,
    input logic new_tag_ready_i,
    output logic [128*Shares-1:0] new_tag_data_o,

    output logic cipher_in_valid_o,
    input logic cipher_in_ready_i,
    output logic [256*Shares-1:0] cipher_key_o,
    output logic [128*Shares-1:0] cipher_data_o,
    input logic cipher_out_valid_i,
    output logic cipher_out_ready_o,
    input logic [128*Shares-1:0] cipher_data_i
);

  // What becomes of the core's next result. At Start there is none.
  localparam logic [2:0] Start = 3'd0;
  localparam logic [2:0] Flag = 3'd1;
  localparam logic [2:0] Associated = 3'd2;
  localparam logic [2:0] Message = 3'd3;
  localparam logic [2:0] Tag = 3'd4;

  // Both π and λ: times x^8 in GF(2^128).
  function automatic logic [127:0] shifted(input logic [127:0] value);
    shifted = value;
    for (int i = 0; i < 8; i++) shifted = unit_pkg::doubled(shifted);
  endfunction

  function automatic logic [127:0] eta(input logic [127:0] value);
    eta = {value[119:112] ^ value[111:104], value[111:0], value[127:120]};
  endfunction

  logic [2:0] phase_q, after_associated;
  logic issues_q;
  logic moves, seals, at_last, has_associated, has_message;
  logic holds, in_associated, in_message, at_tag, reads;

  assign has_associated = job_count_i != '0;
  assign has_message = job_blocks_i != '0;
  assign holds = phase_q != Start;
  assign in_associated = phase_q == Associated;
  assign in_message = phase_q == Message;
  assign at_tag = phase_q == Tag;
  assign reads = in_associated || (issues_q ? !holds : in_message);

  chain_control u_control (
      .holds_i        (holds),
      .frees_i        (holds && issues_q || at_tag),
      .issues_i       (issues_q),
      .reads_i        (reads),
      .gives_block_i  (in_message && !issues_q),
      .gives_tag_i    (at_tag),
      .counts_i       ((in_associated || in_message) && issues_q),
      .ends_pass_i    (at_tag),
      .in_associated_i(in_associated),
      .moves_o        (moves),
      .seals_o        (seals),
      .at_last_o      (at_last),
      .*
  );

  assign after_associated = has_message ? Message : Tag;

  always_ff @(posedge clk_i) begin
    if (moves) begin
      issues_q <= !issues_q && !at_tag;
      if (at_tag) phase_q <= Start;
      else if (issues_q && !holds) phase_q <= Flag;
      else if (issues_q && phase_q == Flag) phase_q <= has_associated ? Associated : after_associated;
      else if (issues_q && at_last) phase_q <= in_associated ? after_associated : Tag;
    end
    if (!rst_ni) {issues_q, phase_q} <= {1'b0, Start};
  end

  chain_pkg::length_t bytes;
  logic [127:0] mask, constant;
  logic marks, second, is_whole, keeps, marks_once, marks_twice;

  assign marks = (in_associated || in_message) && at_last;
  assign bytes = !marks ? 6'd32 : in_associated ? job_count_tail_i : job_blocks_tail_i;
  assign second = in_associated && !issues_q;
  assign is_whole = in_associated ? bytes[5] : bytes[4];
  assign keeps = holds && !marks;
  assign marks_once = marks && !is_whole;
  assign marks_twice = marks && is_whole;
  assign mask = reads ? chain_pkg::byte_mask(bytes, second) : '0;
  assign constant = reads ? chain_pkg::padding(bytes, second)
      : phase_q == Flag && issues_q ? {126'b0, !has_message, !has_associated} : '0;

  for (genvar share = 0; share < Shares; share++) begin : gen_share
    logic [127:0] key_q, key_d, result, state, word;
    assign result = cipher_data_i[128*share+:128];
    assign state = {128{keeps}} & result | {128{marks_once}} & eta(result)
        | {128{marks_twice}} & eta(eta(result));
    assign word = word_in_data_i[128*share+:128] & mask | (share == 0 ? constant : '0);
    // It is always the ciphertext that enters the key state.
    assign key_d = shifted(key_q ^ state) ^ word ^ (in_message && seals ? state & mask : '0);

    always_ff @(posedge clk_i) begin
      if (moves && !issues_q) key_q <= holds ? key_d : aes_key_i[128*share+:128];
    end

    assign cipher_key_o[256*share+:256] = {128'b0, key_q};
    assign cipher_data_o[128*share+:128] = state ^ word;
    assign new_tag_data_o[128*share+:128] = key_d;
  end

  assign plain_out_data_o = cipher_data_o;
  assign stored_out_data_o = cipher_data_o;
  assign old_tag_data_o = new_tag_data_o;

endmodule
