// A small multiplier for GF(2^64) that takes DigitBits bits of the data in each cycle, by Horner's
// rule. It stands alone, so that it can be copied as the start of another core.
module digit_multiplier #(
    parameter int DigitBits = 16  // Divides 64.
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [63:0] key_i,
    input  logic [63:0] tweak_i,
    input  logic        decrypt_i,
    input  logic [63:0] data_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] data_o
);
  logic [6:0] digits_left_q;
  logic [63:0] key_q, data_q, product;

  // A new job may start in the cycle in which the last result is taken.
  assign in_ready_o = digits_left_q == '0 && (!out_valid_o || out_ready_i);

  always_comb begin
    product = data_o;
    for (int i = 0; i < DigitBits; i++) begin
      product = (product << 1) ^ (product[63] ? 64'h1b : '0) ^ (data_q[63-i] ? key_q : '0);
    end
  end

  always_ff @(posedge clk_i) begin
    if (out_ready_i) out_valid_o <= 1'b0;

    if (in_valid_i && in_ready_o) begin
      // The inputs hold only in this cycle, so keep all that is needed later.
      key_q <= key_i;
      data_q <= data_i;
      data_o <= '0;
      digits_left_q <= 7'(64 / DigitBits);
    end else if (digits_left_q != '0) begin
      data_q <= data_q << DigitBits;
      data_o <= product;
      digits_left_q <= digits_left_q - 7'd1;
      out_valid_o <= digits_left_q == 7'd1;
    end

    if (!rst_ni) begin
      digits_left_q <= '0;
      out_valid_o   <= 1'b0;
    end
  end

  // Every core has the same ports, whether or not its kind reads them.
  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
