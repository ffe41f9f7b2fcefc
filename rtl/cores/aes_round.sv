// AES-128 in one direction, one round a cycle. Latency and interval 10.
module aes_round #(
    parameter bit Decrypt = 1'b0
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [255:0] key_i,
    input  logic [ 63:0] tweak_i,
    input  logic         decrypt_i,
    input  logic [127:0] data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] data_o
);
  logic busy, advance;
  logic [3:0] round;
  counted_control #(.Steps(10)) u_control (.busy_o(busy), .advance_o(advance), .step_o(round), .*);

  logic [127:0] first_key, key_q;
  assign first_key = aes_pkg::first_key(key_i, Decrypt);

  aes_stage #(.Decrypt(Decrypt)) u_stage (
      .clk_i,
      .load_i (advance),
      .round_i(round),
      .key_i  (busy ? key_q : first_key),
      .state_i(busy ? data_o : data_i ^ first_key),
      .key_o  (key_q),
      .state_o(data_o)
  );

  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
