// AES-128 in one direction, unrolled into ten stages. Each block carries its round key with it,
// so the key may change with every input. Latency 10, interval 1.
module aes_pipelined #(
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
  localparam int Rounds = 10;

  logic [Rounds-1:0] load;
  pipeline_control #(.Stages(Rounds)) u_control (.load_o(load), .*);

  for (genvar round = 0; round < Rounds; round++) begin : gen_round
    logic [127:0] key, state, key_q, state_q;

    if (round == 0) begin : gen_first
      assign key   = aes_pkg::first_key(key_i, Decrypt);
      assign state = data_i ^ key;
    end else begin : gen_later
      assign key   = gen_round[round-1].key_q;
      assign state = gen_round[round-1].state_q;
    end

    aes_stage #(.Decrypt(Decrypt)) u_stage (
        .clk_i,
        .load_i (load[round]),
        .round_i(4'(round)),
        .key_i  (key),
        .state_i(state),
        .key_o  (key_q),
        .state_o(state_q)
    );
  end

  assign data_o = gen_round[Rounds-1].state_q;

  logic unused;
  assign unused = ^{tweak_i, decrypt_i, gen_round[Rounds-1].key_q};
endmodule
