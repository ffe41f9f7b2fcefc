// Masked AES-128 in one direction with a single pipelined S-box, which the key schedule shares.
//
// Each share has its own shift registers of state and key, and meets the others only in the S-box.
// After the cycle that loads them come 11 passes of 16 cycles, each of which adds one round key.
// Between two passes is a gap as long as the S-box: encryption drains it then, and decryption fills
// it. The key's four bytes go through it after the state's. Latency 257 with DOM, and 227 with TI.
module masked_aes_serial #(
    parameter bit Decrypt = 1'b0,
    parameter int Shares = 2,
    parameter bit Threshold = 1'b0,
    localparam int RandomBits = masking_pkg::sbox_random_bits(Shares, Threshold, 1'b1)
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
  localparam int Gap = masking_pkg::sbox_stages(Threshold);
  localparam logic [3:0] LastPass = 4'd10;
  localparam logic [4:0] PassEnd = 5'd15;
  localparam logic [4:0] GapEnd = PassEnd + 5'(Gap);

  logic [3:0] pass_q;
  logic [4:0] step_q;

  logic in_gap, first_pass, last_pass;
  logic [1:0] column, row;
  assign {in_gap, column, row} = step_q;
  assign first_pass = pass_q == 4'd0;
  assign last_pass = pass_q == LastPass;

  logic busy, advance;
  iteration_control u_control (
      .last_i   (busy && last_pass && step_q == PassEnd),
      .busy_o   (busy),
      .advance_o(advance),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!busy) {pass_q, step_q} <= '0;
    else if (step_q == GapEnd) {pass_q, step_q} <= {pass_q + 4'd1, 5'd0};
    else step_q <= step_q + 5'd1;
  end

  // Encryption sends the key's last column early in the gap, and has it back as the next pass needs
  // it. Decryption sends it as it is made, unrotated, and has it back at the end of the gap.
  logic sends_key, mixes, shifts_rows;
  logic [7:0] constant;
  assign sends_key = Decrypt ? !in_gap && column == 2'd3 : in_gap;
  assign mixes = !first_pass && !last_pass && !in_gap && row == (Decrypt ? 2'd3 : 2'd0);
  assign shifts_rows = Decrypt ? step_q == PassEnd && !last_pass : step_q == GapEnd;
  assign constant = step_q != (Decrypt ? GapEnd - 5'd2 : 5'd0) ? 8'b0 :
      aes_pkg::round_constant(Decrypt ? pass_q : pass_q - 4'd1, Decrypt);

  logic [8*Shares-1:0] to_sbox, from_sbox;
  masked_sbox #(.Shares(Shares), .Threshold(Threshold)) u_sbox (
      .clk_i,
      .enable_i        ({Gap{1'b1}}),
      .enters_inverse_i(Decrypt && !sends_key),
      .leaves_inverse_i(Decrypt && !in_gap),
      .data_i          (to_sbox),
      .random_i,
      .data_o          (from_sbox)
  );

  for (genvar share = 0; share < Shares; share++) begin : gen_share
    logic [127:0] state_q, key_q;
    assign data_o[128*share+:128] = state_q;

    logic [7:0] substituted, key_addend, kept_key;
    assign substituted = from_sbox[8*share+:8];
    assign key_addend = share == 0 ? substituted ^ constant : substituted;

    // The same row of the key's previous three columns is 4, 8 and 12 bytes from the tail.
    always_comb begin
      kept_key = key_q[127:120];
      if (Decrypt) begin
        if (column > 2'd0) kept_key = kept_key ^ key_q[31:24];
        if (column > 2'd1) kept_key = kept_key ^ key_q[63:56];
        if (column > 2'd2) kept_key = kept_key ^ key_q[95:88];
      end else if (!first_pass) begin
        kept_key = kept_key ^ (column == 2'd0 ? key_addend : key_q[31:24]);
      end
    end

    // Encryption mixes a column as it reaches the head, and decryption once it fills the tail.
    logic [31:0] head, tail, rotated_word;
    logic [7:0] leaving, result;
    always_comb begin
      head = state_q[127:96];
      if (!Decrypt && mixes) head = aes_pkg::mix_column(head, 1'b0);
      leaving = Decrypt ? head[31:24] : head[31:24] ^ kept_key;
      result = (Decrypt ? first_pass : last_pass) ? leaving : substituted;
      tail = {state_q[23:0], Decrypt ? result ^ key_q[127:120] : result};
      if (Decrypt && mixes) tail = aes_pkg::mix_column(tail, 1'b1);
    end

    assign rotated_word = {key_q[23:0], key_q[31:24]};
    assign to_sbox[8*share+:8] =
        !sends_key ? leaving : Decrypt ? kept_key : rotated_word[{~row, 3'b0}+:8];

    always_ff @(posedge clk_i) begin
      if (!busy) begin
        if (advance) state_q <= data_i[128*share+:128];
      end else if (shifts_rows) begin
        state_q <= aes_pkg::shift_rows({head[23:0], state_q[95:24], tail}, Decrypt);
      end else begin
        state_q <= {head[23:0], state_q[95:24], tail};
      end
    end

    always_ff @(posedge clk_i) begin
      if (!busy) begin
        if (advance) key_q <= aes_pkg::first_key(key_i[256*share+:256], Decrypt);
      end else if (!in_gap) begin
        key_q <= {key_q[119:0], kept_key};
      end else if (Decrypt && step_q > GapEnd - 5'd4) begin
        key_q[127:96] <= {key_q[119:104], key_q[103:96] ^ key_addend, key_q[127:120]};
      end
    end
  end

  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
