// PRINCE in both directions, unrolled, with a register in its middle. key_i is {k0, k1}.
// Latency 2, interval 1.
module prince_pipelined (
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
  function automatic logic [63:0] first_half(logic [63:0] state, logic [63:0] key);
    first_half = state;
    for (int i = 0; i < 6; i++) first_half = prince_pkg::forward(first_half, key, 4'(i));
  endfunction

  function automatic logic [63:0] second_half(logic [63:0] state, logic [63:0] key);
    second_half = state;
    for (int i = 0; i < 6; i++) second_half = prince_pkg::backward(second_half, key, 4'(5 - i));
  endfunction

  logic [1:0] load;
  pipeline_control #(.Stages(2)) u_control (.load_o(load), .*);

  logic [63:0] input_key, output_key, key, output_key_q, key_q, state_q;
  assign {input_key, output_key} = cells_pkg::whitening_keys(key_i[127:64], decrypt_i);
  assign key = cells_pkg::core_key(key_i[63:0], decrypt_i);

  always_ff @(posedge clk_i) begin
    if (load[0]) begin
      state_q <= first_half(data_i ^ input_key, key);
      key_q <= key;
      output_key_q <= output_key;
    end
    if (load[1]) data_o <= second_half(state_q, key_q) ^ output_key_q;
  end

  logic unused;
  assign unused = ^tweak_i;
endmodule
