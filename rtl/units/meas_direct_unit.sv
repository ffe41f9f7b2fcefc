// MEAS-v2's ENC (its section 7): QARMA under the node's own key, on the leading masks and then on the
// wanted blocks only.
module meas_direct_unit (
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

  unit_pkg::count_t done_q, block;
  logic [127:0] node_key;
  logic enciphered;

  assign node_key = job_operation_i.has_new ? job_new_nonce_i : job_old_nonce_i;
  assign block = done_q < job_leading_i ? done_q : done_q - job_leading_i + job_first_i;
  assign job_ready_o = enciphered && done_q == job_leading_i + job_count_i - 1'b1;

  meas_cipher #(
      .Qarma(1'b1)
  ) u_cipher (
      .clk_i,
      .rst_ni,
      .block_valid_i(job_valid_i),
      .block_ready_o(enciphered),
      .block_seals_i(job_operation_i.has_new),
      .block_address_i(job_address_i + 64'({block, 3'b0})),
      .block_key_i(unit_pkg::sponge_words(node_key)),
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

  always_ff @(posedge clk_i) begin
    if (enciphered) done_q <= job_ready_o ? '0 : done_q + 1'b1;
    if (!rst_ni) done_q <= '0;
  end

  logic unused;
  assign unused = ^{job_operation_i.has_old, job_operation_i.partial};

endmodule
