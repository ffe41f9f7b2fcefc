// PXOR-MAC (ELM, section 6.1) or, without a nonce, PXOR-Hash (Crystalor, section 3.4): a stage that
// adds each block's mask, an AES core, and a stage that accumulates the old and the new tag. A block
// that both messages have is enciphered once. The word stream gives each block's number, from 1.
module pxor_unit #(
    parameter bit HasNonce = 1'b1,
    parameter int NumberBits = 11
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [255:0] aes_key_i,
    input logic [127:0] mask_key_i,
    input logic [127:0] nonce_key_i,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_blocks_i,
    input unit_pkg::count_t job_count_i,
    input logic [127:0] job_old_nonce_i,
    input logic [127:0] job_new_nonce_i,

    input logic word_in_valid_i,
    output logic word_in_ready_o,
    input logic [NumberBits-1:0] word_in_data_i,
    input logic stored_in_valid_i,
    output logic stored_in_ready_o,
    input logic [127:0] stored_in_data_i,
    input logic plain_in_valid_i,
    output logic plain_in_ready_o,
    input logic [127:0] plain_in_data_i,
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
    input logic [127:0] cipher_data_i
);

  typedef struct packed {
    logic in_old;
    logic in_new;
    logic last;
    logic has_old;
    logic has_new;
  } term_t;

  // A job goes through one slot for each block that it is given, and one for its nonces.
  unit_pkg::count_t slot_q;
  logic old_done_q;
  logic at_nonce, at_new, shared, slot_done, offered, loaded, block_used, has_room;
  logic [NumberBits-1:0] number;
  logic [127:0] text, mask, power;
  term_t loading;

  assign at_nonce = HasNonce && slot_q == job_count_i;
  assign at_new = old_done_q || !job_operation_i.has_old;
  assign shared = !at_nonce && !at_new && job_operation_i.has_new
      && stored_in_data_i == plain_in_data_i;
  assign slot_done = at_new || !job_operation_i.has_new || shared;
  assign offered = job_valid_i && (at_nonce || word_in_valid_i
      && (stored_in_valid_i || !job_operation_i.has_old)
      && (plain_in_valid_i || !job_operation_i.has_new));
  assign loaded = offered && has_room && (!cipher_in_valid_o || cipher_in_ready_i);

  assign loading.in_old = !at_new;
  assign loading.in_new = at_new || shared;
  assign loading.last = slot_done && (HasNonce ? at_nonce : slot_q == job_count_i - 1'b1);
  assign loading.has_old = job_operation_i.has_old;
  assign loading.has_new = job_operation_i.has_new;

  assign job_ready_o = loaded && loading.last;
  assign block_used = loaded && slot_done && !at_nonce;
  assign word_in_ready_o = block_used;
  assign stored_in_ready_o = block_used && job_operation_i.has_old;
  assign plain_in_ready_o = block_used && job_operation_i.has_new;

  assign number = at_nonce ? NumberBits'(job_blocks_i) : word_in_data_i;
  assign text = at_nonce ? (at_new ? job_new_nonce_i : job_old_nonce_i) ^ nonce_key_i
      : at_new ? plain_in_data_i : stored_in_data_i;
  assign cipher_key_o = aes_key_i;

  always_comb begin
    mask = '0;
    power = mask_key_i;
    for (int i = 0; i < NumberBits; i++) begin
      mask ^= number[i] ? power : '0;
      power = unit_pkg::doubled(power);
    end
  end

  always_ff @(posedge clk_i) begin
    if (cipher_in_ready_i) cipher_in_valid_o <= 1'b0;
    if (loaded) begin
      cipher_in_valid_o <= 1'b1;
      cipher_data_o <= text ^ mask;
      old_done_q <= !slot_done;
      if (slot_done) slot_q <= loading.last ? '0 : slot_q + 1'b1;
    end
    if (!rst_ni) {cipher_in_valid_o, old_done_q, slot_q} <= '0;
  end

  term_t term;
  logic term_known, sums_open_q;

  unit_fifo #(
      .Width(5),
      .Depth(16)
  ) u_terms (
      .clk_i,
      .rst_ni,
      .push_valid_i(loaded),
      .push_ready_o(has_room),
      .push_data_i(loading),
      .pop_valid_o(term_known),
      .pop_ready_i(cipher_out_valid_i && cipher_out_ready_o),
      .pop_data_o(term)
  );

  assign cipher_out_ready_o = (!old_tag_valid_o || old_tag_ready_i)
      && (!new_tag_valid_o || new_tag_ready_i);

  always_ff @(posedge clk_i) begin
    if (old_tag_ready_i) old_tag_valid_o <= 1'b0;
    if (new_tag_ready_i) new_tag_valid_o <= 1'b0;
    if (term_known && cipher_out_valid_i && cipher_out_ready_o) begin
      old_tag_data_o <= (sums_open_q ? old_tag_data_o : '0) ^ (term.in_old ? cipher_data_i : '0);
      new_tag_data_o <= (sums_open_q ? new_tag_data_o : '0) ^ (term.in_new ? cipher_data_i : '0);
      old_tag_valid_o <= term.last && term.has_old;
      new_tag_valid_o <= term.last && term.has_new;
      sums_open_q <= !term.last;
    end
    if (!rst_ni) {old_tag_valid_o, new_tag_valid_o, sums_open_q} <= '0;
  end

  logic unused;
  assign unused = ^{job_operation_i.partial, job_blocks_i};

endmodule
