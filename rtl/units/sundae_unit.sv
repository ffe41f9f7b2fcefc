// SUNDAE (Banik et al., section 3). The unit has no register for data: each result goes back into
// the core in the cycle in which it leaves. Shares never meet, since the mode is linear.
//
// To seal, the word stream gives the associated data and then the plaintext twice. To open, it gives
// the stored tag, the ciphertext, the associated data and the plaintext that the unit gave out.
module sundae_unit #(
    parameter int Shares = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [128*Shares-1:0] aes_key_i,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    // Blocks of the message and of the associated data, and the bytes in the last of each.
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
  localparam logic [2:0] Associated = 3'd1;
  localparam logic [2:0] Message = 3'd2;
  localparam logic [2:0] Tag = 3'd3;
  localparam logic [2:0] KeyStream = 3'd4;

  // Times x modulo x^16 + x^5 + x^3 + x + 1, with a byte for each coefficient.
  function automatic logic [127:0] doubled(input logic [127:0] value);
    doubled = {value[119:0], value[127:120]}
        ^ {80'b0, value[127:120], 8'b0, value[127:120], 8'b0, value[127:120], 8'b0};
  endfunction

  logic [2:0] phase_q, after_initial, after_associated;
  logic moves, seals, at_last, has_associated, has_message;
  logic holds, absorbs, streams, loads_tag, loads_initial, reads, ends_pass;

  assign has_associated = job_count_i != '0;
  assign has_message = job_blocks_i != '0;
  assign holds = phase_q != Start;
  assign absorbs = phase_q == Associated || phase_q == Message;
  assign streams = phase_q == KeyStream;
  assign loads_tag = !holds && !seals && has_message;
  assign loads_initial = holds ? streams && at_last : !loads_tag;
  assign reads = absorbs || streams || loads_tag;
  assign ends_pass = seals && has_message ? streams && at_last : phase_q == Tag;

  chain_control u_control (
      .holds_i        (holds),
      .frees_i        (holds),
      .issues_i       (!ends_pass),
      .reads_i        (reads),
      .gives_block_i  (streams),
      .gives_tag_i    (phase_q == Tag),
      .counts_i       (absorbs || streams),
      .ends_pass_i    (ends_pass),
      .in_associated_i(phase_q == Associated),
      .moves_o        (moves),
      .seals_o        (seals),
      .at_last_o      (at_last),
      .*
  );

  assign after_associated = has_message ? Message : Tag;
  assign after_initial = has_associated ? Associated : after_associated;

  always_ff @(posedge clk_i) begin
    if (moves) begin
      if (ends_pass) phase_q <= Start;
      else if (loads_initial) phase_q <= after_initial;
      else if (!absorbs) phase_q <= KeyStream;
      else if (at_last) phase_q <= phase_q == Associated ? after_associated : Tag;
    end
    if (!rst_ni) phase_q <= Start;
  end

  chain_pkg::length_t bytes;
  logic [127:0] mask, padding;
  logic keeps, adds, doubles, quadruples;

  assign bytes = !(absorbs && at_last) ? 6'd16
      : phase_q == Associated ? job_count_tail_i : job_blocks_tail_i;
  assign mask = reads ? chain_pkg::byte_mask(bytes, 1'b0) : '0;
  assign padding = chain_pkg::padding(bytes, 1'b0);
  assign keeps = streams && !at_last;
  assign adds = absorbs ? !at_last : loads_tag || phase_q == Tag;
  assign doubles = absorbs && at_last && !bytes[4];
  assign quadruples = absorbs && at_last && bytes[4];

  for (genvar share = 0; share < Shares; share++) begin : gen_share
    logic [127:0] state, sum, initial_block;
    assign state = holds ? cipher_data_i[128*share+:128] : '0;
    assign sum = state ^ (word_in_data_i[128*share+:128] & mask | (share == 0 ? padding : '0));
    assign initial_block = share == 0 ? {has_associated, has_message, 126'b0} : '0;

    assign cipher_key_o[256*share+:256] = {128'b0, aes_key_i[128*share+:128]};
    assign cipher_data_o[128*share+:128] = {128{loads_initial}} & initial_block
        | {128{keeps}} & state | {128{adds}} & sum
        | {128{doubles}} & doubled(sum) | {128{quadruples}} & doubled(doubled(sum));
    assign plain_out_data_o[128*share+:128] = sum;
  end

  assign stored_out_data_o = plain_out_data_o;
  assign old_tag_data_o = plain_out_data_o;
  assign new_tag_data_o = plain_out_data_o;

endmodule
