// Products of shared field elements, side by side. The sharings of x and y must be independent.
//
// DOM is the DOM-indep multiplier of Gross, Mangard and Korak (ePrint 2016/486): each of the
// Shares^2 terms has a register, and those that cross domains are masked on their way into it.
// In TI, output share i is computed without input share i, then remasked and registered.
module masked_multiplier #(
    parameter int Shares = 2,
    parameter bit Threshold = 1'b0,
    parameter int ElementBits = 1,
    parameter int Width = 1,  // Of one share.
    parameter bit Norm = 1'b0,  // Adds what makes the product the norm of {x, y}.
    localparam int Masks = masking_pkg::masks(Shares, Threshold),
    localparam int Row = Shares * Width
) (
    input  logic                   clk_i,
    input  logic                   enable_i,
    input  logic [        Row-1:0] x_i,
    input  logic [        Row-1:0] y_i,
    input  logic [Masks*Width-1:0] random_i,
    output logic [        Row-1:0] product_o
);
  localparam int Words = (Row + 63) / 64;

  // Share i of the result is share i + steps of the value.
  function automatic logic [Row-1:0] rotate(logic [Row-1:0] value, int steps);
    for (int i = 0; i < Shares; i++) begin
      rotate[Width*i+:Width] = value[Width*((i+steps)%Shares)+:Width];
    end
  endfunction

  // Share by share.
  function automatic logic [Row-1:0] multiply(logic [Row-1:0] x, logic [Row-1:0] y, bit norm);
    logic [64*Words-1:0] a, b, product;
    a = (64 * Words)'(x);
    b = (64 * Words)'(y);
    for (int i = 0; i < Words; i++) begin
      product[64*i+:64] = lanes_pkg::multiply(ElementBits, a[64*i+:64], b[64*i+:64]);
      if (norm) begin
        product[64*i+:64] = product[64*i+:64] ^
            lanes_pkg::square_and_scale(ElementBits, a[64*i+:64] ^ b[64*i+:64]);
      end
    end
    multiply = product[Row-1:0];
  endfunction

  function automatic int pair(int i, int j);
    pair = i > j ? i * (i - 1) / 2 + j : j * (j - 1) / 2 + i;
  endfunction

  // Share i of the result is the mask that domains i and i + steps have in common.
  function automatic logic [Row-1:0] cross_masks(logic [Masks*Width-1:0] random, int steps);
    for (int i = 0; i < Shares; i++) begin
      cross_masks[Width*i+:Width] = random[Width*pair(i, (i+steps)%Shares)+:Width];
    end
  endfunction

  if (Shares < 2 || (Threshold && Shares != 3)) begin : gen_refusal
    $error("DOM needs two shares or more, and TI three");
  end else if (Threshold) begin : gen_threshold
    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        product_o <= rotate(multiply(x_i, y_i, Norm) ^ multiply(x_i, rotate(y_i, 1), 1'b0) ^
                            multiply(rotate(x_i, 1), y_i, 1'b0), 1) ^
            {random_i[0+:Width] ^ random_i[Width+:Width], random_i};
      end
    end
  end else begin : gen_domains
    // Row k has the terms x[i] y[i + k].
    logic [Shares*Row-1:0] terms_q;

    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        terms_q[0+:Row] <= multiply(x_i, y_i, Norm);
        for (int k = 1; k < Shares; k++) begin
          terms_q[Row*k+:Row] <= multiply(x_i, rotate(y_i, k), 1'b0) ^ cross_masks(random_i, k);
        end
      end
    end

    always_comb begin
      product_o = terms_q[0+:Row];
      for (int row = 1; row < Shares; row++) product_o = product_o ^ terms_q[Row*row+:Row];
    end
  end
endmodule
