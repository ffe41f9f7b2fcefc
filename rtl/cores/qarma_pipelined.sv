// QARMA-64 in both directions, unrolled, with a register before its reflector. key_i is {w0, k0}.
// Latency 2, interval 1.
module qarma_pipelined (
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
  // Gives the tweak of round 6 and the state.
  function automatic logic [127:0] first_half(logic [63:0] data, logic [63:0] first_tweak,
                                              logic [127:0] keys, logic decrypt);
    logic [63:0] input_key, output_key, tweak, x;
    {input_key, output_key} = cells_pkg::whitening_keys(keys[127:64], decrypt);
    x = data ^ input_key;
    tweak = first_tweak;
    for (int i = 0; i < 7; i++) begin
      if (i > 0) tweak = qarma_pkg::next_tweak(tweak);
      x = qarma_pkg::forward(x, tweak, cells_pkg::core_key(keys[63:0], decrypt), output_key, 4'(i));
    end
    first_half = {tweak, x};
  endfunction

  function automatic logic [63:0] second_half(logic [127:0] middle, logic [127:0] keys,
                                              logic decrypt);
    logic [63:0] input_key, output_key, key, tweak, x;
    {input_key, output_key} = cells_pkg::whitening_keys(keys[127:64], decrypt);
    key = cells_pkg::core_key(keys[63:0], decrypt);
    {tweak, x} = middle;
    x = qarma_pkg::reflect(x, key, decrypt);
    for (int i = 0; i < 7; i++) begin
      if (i > 0) tweak = qarma_pkg::previous_tweak(tweak);
      x = qarma_pkg::backward(x, tweak, key, input_key, 4'(6 - i));
    end
    second_half = x ^ output_key;
  endfunction

  logic [1:0] load;
  pipeline_control #(.Stages(2)) u_control (.load_o(load), .*);

  logic [127:0] middle_q, keys_q;
  logic decrypt_q;

  always_ff @(posedge clk_i) begin
    if (load[0]) begin
      middle_q <= first_half(data_i, tweak_i, key_i, decrypt_i);
      keys_q <= key_i;
      decrypt_q <= decrypt_i;
    end
    if (load[1]) data_o <= second_half(middle_q, keys_q, decrypt_q);
  end
endmodule
