// AES-128 in one direction with a single S-box, which the key schedule shares.
//
// State and key are shift registers of bytes. After the cycle that loads them come 11 passes of 16
// cycles, each of which adds one round key. In the 4 cycles between two passes the S-box serves
// the first column of the key, and the rows are shifted. Latency and interval 217.
module aes_serial #(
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
  localparam logic [3:0] LastPass = 4'd10;

  logic [3:0] pass_q;
  logic between_q;
  logic [1:0] column_q, row_q;

  logic busy, advance, pass_ends;
  assign pass_ends = {column_q, row_q} == 4'd15;
  iteration_control u_control (
      .last_i   (busy && pass_ends && pass_q == LastPass),
      .busy_o   (busy),
      .advance_o(advance),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!busy) {pass_q, between_q, column_q, row_q} <= '0;
    else if (between_q && row_q == 2'd3) {pass_q, between_q, row_q} <= {pass_q + 4'd1, 3'b0};
    else {between_q, column_q, row_q} <= {between_q, column_q, row_q} + 5'd1;
  end

  logic [127:0] key_q;
  logic first_pass, last_pass, mixes;
  assign first_pass = pass_q == 4'd0;
  assign last_pass = pass_q == LastPass;
  assign mixes = !first_pass && !last_pass;

  // The sums between the key's columns are made, or undone, as its bytes pass. The same row of
  // the previous three columns is then 4, 8 and 12 bytes from the tail.
  logic [7:0] round_key, kept_key;
  always_comb begin
    kept_key = key_q[127:120];
    if (column_q > 2'd0 && (Decrypt || !first_pass)) kept_key = kept_key ^ key_q[31:24];
    if (column_q > 2'd1 && Decrypt) kept_key = kept_key ^ key_q[63:56];
    if (column_q > 2'd2 && Decrypt) kept_key = kept_key ^ key_q[95:88];
    round_key = Decrypt ? key_q[127:120] : kept_key;
  end

  // Encryption mixes a column as it reaches the head, and decryption once it is whole at the tail.
  logic [31:0] head, tail, rotated_word;
  logic [7:0] to_sbox, from_sbox, result, constant;
  always_comb begin
    head = data_o[127:96];
    if (!Decrypt && mixes && row_q == 2'd0) head = aes_pkg::mix_column(head, 1'b0);

    rotated_word = {key_q[23:0], key_q[31:24]};
    to_sbox = Decrypt ? head[31:24] : head[31:24] ^ round_key;
    from_sbox = aes_sbox_pkg::sbox(between_q ? rotated_word[{~row_q, 3'b0}+:8] : to_sbox,
                                   Decrypt && !between_q);
    result = (Decrypt ? first_pass : last_pass) ? to_sbox : from_sbox;

    tail = {data_o[23:0], Decrypt ? result ^ round_key : result};
    if (Decrypt && mixes && row_q == 2'd3) tail = aes_pkg::mix_column(tail, 1'b1);

    constant = row_q == 2'd0 ? aes_pkg::round_constant(pass_q, Decrypt) : 8'b0;
  end

  always_ff @(posedge clk_i) begin
    if (!busy) begin
      if (advance) data_o <= data_i;
    end else if (!between_q) begin
      data_o <= {head[23:0], data_o[95:24], tail};
    end else if (row_q == 2'd0) begin
      data_o <= aes_pkg::shift_rows(data_o, Decrypt);
    end
  end

  always_ff @(posedge clk_i) begin
    if (!busy) key_q <= aes_pkg::first_key(key_i, Decrypt);
    else if (!between_q) key_q <= {key_q[119:0], kept_key};
    else key_q[127:96] <= {key_q[119:96], key_q[127:120] ^ constant ^ from_sbox};
  end

  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
