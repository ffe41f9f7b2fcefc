// QARMA-64 in both directions, one S-box layer a cycle. The reflector shares the cycle of the
// round after it. key_i is {w0, k0}. Latency and interval 14.
module qarma_round (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] key_i,
    input  logic [ 63:0] tweak_i,
    input  logic         decrypt_i,
    input  logic [ 63:0] data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [ 63:0] data_o
);
  logic busy, advance;
  logic [3:0] step;
  counted_control #(.Steps(14)) u_control (.busy_o(busy), .advance_o(advance), .step_o(step), .*);

  logic [127:0] keys, keys_q;
  logic [63:0] input_key, output_key, key, tweak, tweak_q;
  logic decrypt, decrypt_q;
  assign keys = busy ? keys_q : key_i;
  assign tweak = busy ? tweak_q : tweak_i;
  assign decrypt = busy ? decrypt_q : decrypt_i;
  assign {input_key, output_key} = cells_pkg::whitening_keys(keys[127:64], decrypt);
  assign key = cells_pkg::core_key(keys[63:0], decrypt);

  always_ff @(posedge clk_i) begin
    keys_q <= keys;
    decrypt_q <= decrypt;

    if (step < 4'd6) tweak_q <= qarma_pkg::next_tweak(tweak);
    else if (step > 4'd6) tweak_q <= qarma_pkg::previous_tweak(tweak_q);

    if (step >= 4'd7) begin
      data_o <= qarma_pkg::backward(
          step == 4'd7 ? qarma_pkg::reflect(data_o, key, decrypt_q) : data_o,
          tweak_q, key, input_key, 4'd13 - step
      ) ^ (step == 4'd13 ? output_key : '0);
    end else if (advance) begin
      data_o <=
          qarma_pkg::forward(busy ? data_o : data_i ^ input_key, tweak, key, output_key, step);
    end
  end
endmodule
