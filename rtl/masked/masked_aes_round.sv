// DOM AES-128 in one direction, with 16 S-boxes for the state and 4 for the key schedule.
//
// A round is the S-box's 8 stages, one a cycle. The state lives in the S-boxes' own registers, and
// the linear steps lie between their last stage and their first. Latency and interval 80.
module masked_aes_round #(
    parameter bit Decrypt = 1'b0,
    parameter int Shares = 2,
    localparam int SboxBits = masking_pkg::sbox_random_bits(Shares, 1'b0, 1'b0),
    localparam int RandomBits = 20 * SboxBits
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  logic [256*Shares-1:0] key_i,
    input  logic [          63:0] tweak_i,
    input  logic                  decrypt_i,
    input  logic [128*Shares-1:0] data_i,
    input  logic [RandomBits-1:0] random_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output logic [128*Shares-1:0] data_o
);
  localparam int Stages = masking_pkg::sbox_stages(1'b0);

  logic busy, advance;
  logic [3:0] round;
  logic [2:0] stage;
  counted_control #(.Steps(10 * Stages)) u_control (
      .busy_o   (busy),
      .advance_o(advance),
      .step_o   ({round, stage}),
      .*
  );

  logic [Stages-1:0] enable;
  assign enable = Stages'(advance) << stage;

  // It outlasts the job, because the result is made from the last round key.
  logic [7:0] constant_q;
  always_ff @(posedge clk_i) begin
    if (enable[0]) constant_q <= aes_pkg::round_constant(round, Decrypt);
  end

  logic [128*Shares-1:0] state_in, state_out;
  masked_sbox #(.Shares(Shares), .Lanes(16), .Pipelined(1'b0)) u_state_sboxes (
      .clk_i,
      .enable_i        (enable),
      .enters_inverse_i(Decrypt),
      .leaves_inverse_i(Decrypt),
      .data_i          (state_in),
      .random_i        (random_i[0+:16*SboxBits]),
      .data_o          (state_out)
  );

  logic [32*Shares-1:0] word_in, word_out;
  masked_sbox #(.Shares(Shares), .Lanes(4), .Pipelined(1'b0)) u_key_sboxes (
      .clk_i,
      .enable_i        (enable),
      .enters_inverse_i(1'b0),
      .leaves_inverse_i(1'b0),
      .data_i          (word_in),
      .random_i        (random_i[16*SboxBits+:4*SboxBits]),
      .data_o          (word_out)
  );

  for (genvar share = 0; share < Shares; share++) begin : gen_share
    logic [127:0] key_q, round_key, shifted, mixed;
    logic [31:0] w0, w1, w2, w3, added;
    assign {w0, w1, w2, w3} = key_q;
    assign added = word_out[32*share+:32] ^ {share == 0 ? constant_q : 8'b0, 24'b0};
    assign round_key = Decrypt ? {w0 ^ added, w1 ^ w0, w2 ^ w1, w3 ^ w2} :
        {w0, w0 ^ w1, w0 ^ w1 ^ w2, w0 ^ w1 ^ w2 ^ w3} ^ {4{added}};

    assign shifted = aes_pkg::shift_rows(state_out[128*share+:128], Decrypt);
    assign data_o[128*share+:128] = shifted ^ round_key;
    assign mixed = Decrypt ? aes_pkg::mix_columns(shifted ^ round_key, 1'b1) :
        aes_pkg::mix_columns(shifted, 1'b0) ^ round_key;

    logic [127:0] first_key, key;
    logic [31:0] last_word;
    assign first_key = aes_pkg::first_key(key_i[256*share+:256], Decrypt);
    assign key = busy ? round_key : first_key;
    assign last_word = Decrypt ? key[31:0] ^ key[63:32] : key[31:0];
    assign word_in[32*share+:32] = {last_word[23:0], last_word[31:24]};
    assign state_in[128*share+:128] = busy ? mixed : data_i[128*share+:128] ^ first_key;

    always_ff @(posedge clk_i) begin
      if (enable[0]) key_q <= key;
    end
  end

  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
