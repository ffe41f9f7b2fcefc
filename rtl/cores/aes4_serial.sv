// The four rounds of aes4_round with a single S-box. ShiftRows commutes with SubBytes, so a round
// is one cycle that shifts the rows, then 16 in which the bytes pass. Latency and interval 68.
module aes4_serial (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [511:0] key_i,
    input  logic [ 63:0] tweak_i,
    input  logic         decrypt_i,
    input  logic [127:0] data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] data_o
);
  // The last cycle of a pass leaves its byte counter at 16.
  logic [4:0] byte_q;
  logic [1:0] round_q;

  logic busy, advance;
  iteration_control u_control (
      .last_i   (busy && byte_q == 5'd15 && round_q == 2'd3),
      .busy_o   (busy),
      .advance_o(advance),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!busy) {round_q, byte_q} <= '0;
    else if (byte_q[4]) {round_q, byte_q} <= {round_q + 2'd1, 5'd0};
    else byte_q <= byte_q + 5'd1;
  end

  logic [511:0] keys_q;
  logic [ 31:0] tail;
  always_comb begin
    tail = {
      data_o[23:0],
      aes_sbox_pkg::sbox(data_o[127:120] ^ keys_q[{round_q, ~byte_q[3:0], 3'b0}+:8], 1'b0)
    };
    if (byte_q[1:0] == 2'd3) tail = aes_pkg::mix_column(tail, 1'b0);
  end

  always_ff @(posedge clk_i) begin
    if (busy) data_o <= byte_q[4] ? aes_pkg::shift_rows(data_o, 1'b0) : {data_o[119:24], tail};
    else if (advance) data_o <= aes_pkg::shift_rows(data_i, 1'b0);

    if (!busy) begin
      for (int i = 0; i < 4; i++)
        keys_q[128*i+:128] <= aes_pkg::shift_rows(key_i[128*i+:128], 1'b0);
    end
  end

  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
