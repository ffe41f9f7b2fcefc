// Flat-OCB-m's offsets: (N1 K1 + N2 K3, N1 K4 + N2 K2) for the nonce (N1, N2). N1 is the address, so
// a job's second offset keeps its two products.
module ocb_offsets_by_products (
    input logic clk_i,
    input logic rst_ni,

    // K1 is lowest.
    input logic [255:0] offset_keys_i,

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
    output logic [63:0] helper_key_o,
    output logic [63:0] helper_data_o,
    input logic helper_out_valid_i,
    output logic helper_out_ready_o,
    input logic [63:0] helper_data_i
);

  localparam logic [1:0] N1K1 = 2'd0, N1K4 = 2'd1, N2K2 = 2'd2, N2K3 = 2'd3;

  logic [1:0] asking_q;
  logic old_done_q, is_new, has_room, asked;
  logic [127:0] nonce;

  assign is_new = old_done_q || !job_operation_i.has_old;
  assign nonce = is_new ? job_new_nonce_i : job_old_nonce_i;
  assign helper_in_valid_o = job_valid_i && has_room;
  assign helper_data_o = asking_q == N1K1 || asking_q == N1K4 ? nonce[127:64] : nonce[63:0];
  assign asked = helper_in_valid_o && helper_in_ready_i;
  assign job_ready_o = asked && asking_q == N2K3 && (is_new || !job_operation_i.has_new);

  always_comb begin
    case (asking_q)
      N1K1: helper_key_o = offset_keys_i[63:0];
      N2K2: helper_key_o = offset_keys_i[127:64];
      N2K3: helper_key_o = offset_keys_i[191:128];
      default: helper_key_o = offset_keys_i[255:192];
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (asked) asking_q <= asking_q + 1'b1;
    if (asked && asking_q == N2K3) begin
      asking_q <= job_ready_o ? N1K1 : N2K2;
      old_done_q <= !job_ready_o;
    end
    if (!rst_ni) {asking_q, old_done_q} <= '0;
  end

  logic [1:0] product;
  logic product_known;
  logic [63:0] n1k1_q, n1k4_q, lower_q;

  unit_fifo #(
      .Width(15),
      .Depth(4)
  ) u_products (
      .clk_i,
      .rst_ni,
      .push_valid_i(asked),
      .push_ready_o(has_room),
      .push_data_i({asking_q, is_new, job_blocks_i}),
      .pop_valid_o(product_known),
      .pop_ready_i(helper_out_valid_i && helper_out_ready_o),
      .pop_data_o({product, pass_is_new_o, pass_blocks_o})
  );

  assign pass_valid_o = product_known && helper_out_valid_i && product == N2K3;
  assign pass_offset_o = {n1k1_q ^ helper_data_i, lower_q};
  assign helper_out_ready_o = !pass_valid_o || pass_ready_i;

  always_ff @(posedge clk_i) begin
    if (helper_out_valid_i && product == N1K1) n1k1_q <= helper_data_i;
    if (helper_out_valid_i && product == N1K4) n1k4_q <= helper_data_i;
    if (helper_out_valid_i && product == N2K2) lower_q <= n1k4_q ^ helper_data_i;
  end

  logic unused;
  assign unused = job_operation_i.partial;

endmodule
