// One AES round and the step of the key schedule that it needs, followed by their registers.
module aes_stage #(
    parameter bit Decrypt = 1'b0
) (
    input  logic         clk_i,
    input  logic         load_i,
    input  logic [  3:0] round_i,  // 0 to 9, in the order of work.
    input  logic [127:0] key_i,
    input  logic [127:0] state_i,
    output logic [127:0] key_o,
    output logic [127:0] state_o
);
  function automatic logic [255:0] run_round(logic [3:0] round, logic [127:0] previous_key,
                                             logic [127:0] state);
    logic [127:0] key, x;
    key = aes_pkg::step_key(previous_key, aes_pkg::round_constant(round, Decrypt), Decrypt);
    x   = aes_pkg::sub_bytes(aes_pkg::shift_rows(state, Decrypt), Decrypt);
    if (Decrypt) x = x ^ key;
    if (round != 4'd9) x = aes_pkg::mix_columns(x, Decrypt);
    run_round = {key, Decrypt ? x : x ^ key};
  endfunction

  logic [255:0] result_q;
  assign {key_o, state_o} = result_q;

  // Logic inside the clocked process costs a simulator nothing while the stage is idle.
  always_ff @(posedge clk_i) begin
    if (load_i) result_q <= run_round(round_i, key_i, state_i);
  end
endmodule
