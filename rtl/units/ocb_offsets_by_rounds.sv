// Flat-OCB-f's offsets, from four AES rounds on each nonce, one at a time.
module ocb_offsets_by_rounds (
    input logic clk_i,
    input logic rst_ni,

    input logic [511:0] offset_keys_i,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_blocks_i,
    input logic [127:0] job_old_nonce_i,
    input logic [127:0] job_new_nonce_i,

    output logic pass_valid_o,
    input logic pass_ready_i,
    output logic [127:0] pass_offset_o,
    output unit_pkg::count_t pass_blocks_o,
    output logic pass_is_new_o,

    output logic helper_in_valid_o,
    input logic helper_in_ready_i,
    output logic [511:0] helper_key_o,
    output logic [127:0] helper_data_o,
    input logic helper_out_valid_i,
    output logic helper_out_ready_o,
    input logic [127:0] helper_data_i
);

  logic asked_q, old_done_q;

  assign pass_is_new_o = old_done_q || !job_operation_i.has_old;
  assign pass_blocks_o = job_blocks_i;
  assign pass_offset_o = helper_data_i;
  assign pass_valid_o = helper_out_valid_i;

  assign helper_in_valid_o = job_valid_i && !asked_q;
  assign helper_key_o = offset_keys_i;
  assign helper_data_o = pass_is_new_o ? job_new_nonce_i : job_old_nonce_i;
  assign helper_out_ready_o = pass_ready_i;
  assign job_ready_o = pass_valid_o && pass_ready_i && (pass_is_new_o || !job_operation_i.has_new);

  always_ff @(posedge clk_i) begin
    if (helper_in_valid_o && helper_in_ready_i) asked_q <= 1'b1;
    if (pass_valid_o && pass_ready_i) begin
      asked_q <= 1'b0;
      old_done_q <= !job_ready_o;
    end
    if (!rst_ni) {asked_q, old_done_q} <= '0;
  end

  logic unused;
  assign unused = job_operation_i.partial;

endmodule
