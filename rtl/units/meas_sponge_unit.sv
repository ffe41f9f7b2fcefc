// MEAS's AE, or MEAS-v1's ENC (its section 7): an Ascon sponge gives each block its own key. AE absorbs
// each block of ciphertext one permutation late, so that the cipher and the sponge work side by side.
module meas_sponge_unit #(
    parameter bit Authenticates = 1'b1,
    parameter bit Qarma = 1'b1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_leading_i,
    input unit_pkg::count_t job_first_i,
    input unit_pkg::count_t job_count_i,
    input logic [63:0] job_address_i,
    input logic [127:0] job_old_nonce_i,
    input logic [127:0] job_new_nonce_i,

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
    output logic old_tag_valid_o,
    input logic old_tag_ready_i,
    output logic [127:0] old_tag_data_o,
    output logic new_tag_valid_o,
    input logic new_tag_ready_i,
    output logic [127:0] new_tag_data_o,

    output logic cipher_in_valid_o,
    input logic cipher_in_ready_i,
    output logic [127:0] cipher_key_o,
    output logic [63:0] cipher_tweak_o,
    output logic cipher_decrypt_o,
    output logic [63:0] cipher_data_o,
    input logic cipher_out_valid_i,
    output logic cipher_out_ready_o,
    input logic [63:0] cipher_data_i,

    output logic helper_in_valid_o,
    input logic helper_in_ready_i,
    output logic [63:0] helper_tweak_o,
    output logic [319:0] helper_data_o,
    input logic helper_out_valid_i,
    output logic helper_out_ready_o,
    input logic [319:0] helper_data_i
);

  localparam logic [63:0] BoundaryRounds = 8, BlockRounds = 6;

  unit_pkg::count_t block_q;
  logic begun_q, keyed_q, held_q;
  logic [319:0] state_q, state;
  logic [127:0] node_key;
  logic [63:0] absorbed;
  logic has_state, closing, at_last, needs_key, keying, keyed, permuting, has_room;
  logic absorbs, has_absorbed, can_absorb;
  logic call_known, is_tag, is_new;

  assign node_key = job_operation_i.has_new ? job_new_nonce_i : job_old_nonce_i;
  assign has_state = held_q || call_known && helper_out_valid_i && !is_tag;
  assign state = held_q ? state_q : helper_data_i;

  // AE has one more step than blocks, for the tag. ENC ends with its last wanted block.
  assign closing = Authenticates && block_q == job_count_i;
  assign at_last = !Authenticates && block_q == job_first_i + job_count_i - 1'b1;
  assign needs_key = !closing && !keyed_q && (block_q < job_leading_i || block_q >= job_first_i);
  assign keyed = !needs_key || keying;
  assign absorbs = Authenticates && block_q != '0;

  meas_cipher #(
      .Qarma(Qarma)
  ) u_cipher (
      .clk_i,
      .rst_ni,
      .block_valid_i(begun_q && has_state && needs_key && can_absorb),
      .block_ready_o(keying),
      .block_seals_i(job_operation_i.has_new),
      .block_address_i(job_address_i + 64'({block_q, 3'b0})),
      .block_key_i(state[127:0]),
      .stored_in_valid_i,
      .stored_in_ready_o,
      .stored_in_data_i,
      .plain_in_valid_i,
      .plain_in_ready_o,
      .plain_in_data_i,
      .plain_out_valid_o,
      .plain_out_ready_i,
      .plain_out_data_o,
      .stored_out_valid_o,
      .stored_out_ready_i,
      .stored_out_data_o,
      .cipher_in_valid_o,
      .cipher_in_ready_i,
      .cipher_key_o,
      .cipher_tweak_o,
      .cipher_decrypt_o,
      .cipher_data_o,
      .cipher_out_valid_i,
      .cipher_out_ready_o,
      .cipher_data_i
  );

  if (Authenticates) begin : g_absorb
    logic sealed;

    assign sealed = stored_out_valid_o && stored_out_ready_i;

    unit_fifo #(
        .Width(64),
        .Depth(2),
        .FallThrough(1'b1)
    ) u_ciphertext (
        .clk_i,
        .rst_ni,
        .push_valid_i(sealed || stored_in_ready_o),
        .push_ready_o(can_absorb),
        .push_data_i(sealed ? stored_out_data_o : stored_in_data_i),
        .pop_valid_o(has_absorbed),
        .pop_ready_i(permuting && absorbs),
        .pop_data_o(absorbed)
    );
  end else begin : g_no_absorb
    assign {can_absorb, has_absorbed, absorbed} = {2'b10, 64'b0};
  end

  assign helper_in_valid_o = job_valid_i && has_room
      && (!begun_q || has_state && keyed && !at_last && (has_absorbed || !absorbs));
  assign helper_data_o = begun_q ? state ^ (absorbs ? 320'(absorbed) : '0)
      : 320'(unit_pkg::sponge_words(node_key));
  assign helper_tweak_o = !begun_q || closing ? BoundaryRounds : BlockRounds;
  assign permuting = helper_in_valid_o && helper_in_ready_i;
  assign job_ready_o = begun_q && (Authenticates ? permuting && closing : keying && at_last);

  unit_fifo #(
      .Width(2),
      .Depth(2)
  ) u_calls (
      .clk_i,
      .rst_ni,
      .push_valid_i(permuting),
      .push_ready_o(has_room),
      .push_data_i({closing, job_operation_i.has_new}),
      .pop_valid_o(call_known),
      .pop_ready_i(helper_out_valid_i && helper_out_ready_o),
      .pop_data_o({is_tag, is_new})
  );

  assign old_tag_valid_o = call_known && helper_out_valid_i && is_tag && !is_new;
  assign new_tag_valid_o = call_known && helper_out_valid_i && is_tag && is_new;
  assign old_tag_data_o = {helper_data_i[63:0], helper_data_i[127:64]};
  assign new_tag_data_o = old_tag_data_o;
  assign helper_out_ready_o = !is_tag || (is_new ? new_tag_ready_i : old_tag_ready_i);

  always_ff @(posedge clk_i) begin
    if (!held_q) state_q <= helper_data_i;
    held_q <= has_state && !permuting;
    keyed_q <= (keyed_q || keying) && !permuting;
    if (permuting) begun_q <= 1'b1;
    if (permuting && begun_q) block_q <= block_q + 1'b1;
    if (job_ready_o || !rst_ni) {begun_q, keyed_q, held_q, block_q} <= '0;
  end

  logic unused;
  assign unused = ^{job_operation_i.has_old, job_operation_i.partial};

endmodule
