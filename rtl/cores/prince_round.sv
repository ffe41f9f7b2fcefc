// PRINCE in both directions, one S-box layer a cycle. key_i is {k0, k1}. Latency and interval 12.
module prince_round (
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
  counted_control #(.Steps(12)) u_control (.busy_o(busy), .advance_o(advance), .step_o(step), .*);

  logic [63:0] input_key, output_key, key, output_key_q, key_q;
  assign {input_key, output_key} = cells_pkg::whitening_keys(key_i[127:64], decrypt_i);
  assign key = busy ? key_q : cells_pkg::core_key(key_i[63:0], decrypt_i);

  always_ff @(posedge clk_i) begin
    key_q <= key;
    if (!busy) output_key_q <= output_key;

    if (step >= 4'd6) begin
      data_o <= prince_pkg::backward(data_o, key_q, 4'd11 - step) ^
          (step == 4'd11 ? output_key_q : '0);
    end else if (advance) begin
      data_o <= prince_pkg::forward(busy ? data_o : data_i ^ input_key, key, step);
    end
  end

  logic unused;
  assign unused = ^tweak_i;
endmodule
