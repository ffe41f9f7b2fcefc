// The Ascon permutation p^n with DOM, on the ports of `ascon`. Latency and interval are 2 n.
//
// A round's first cycle registers the state after the S-box's input sums. Without that register,
// x4 would glitch into both operands of one AND. The second cycle makes the 320 masked ANDs.
module masked_ascon #(
    parameter int Shares = 2,
    localparam int RandomBits = 320 * masking_pkg::masks(Shares, 1'b0)
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  logic [    Shares-1:0] key_i,
    input  logic [          63:0] tweak_i,
    input  logic                  decrypt_i,
    input  logic [320*Shares-1:0] data_i,
    input  logic [RandomBits-1:0] random_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output logic [320*Shares-1:0] data_o
);
  logic busy, advance, multiplies_q;
  logic [3:0] left, left_q;
  assign left = busy ? left_q : tweak_i[3:0];
  iteration_control u_control (
      .last_i   (multiplies_q && left_q == 4'd0),
      .busy_o   (busy),
      .advance_o(advance),
      .*
  );

  logic starts_round;
  assign starts_round = advance && !multiplies_q;
  always_ff @(posedge clk_i) begin
    multiplies_q <= rst_ni && starts_round;
    if (starts_round) left_q <= left - 4'd1;
  end

  logic [320*Shares-1:0] next_words, second_words, products;
  masked_multiplier #(.Shares(Shares), .Width(320)) u_ands (
      .clk_i,
      .enable_i (multiplies_q),
      .x_i      (next_words),
      .y_i      (second_words),
      .random_i,
      .product_o(products)
  );

  for (genvar share = 0; share < Shares; share++) begin : gen_share
    logic [319:0] state_q, second, result;
    assign second = {state_q[127:0], state_q[319:128]};
    assign next_words[320*share+:320] = {state_q[63:0], state_q[319:64]};
    assign second_words[320*share+:320] = second;

    // ~a & b is b ^ a & b, which keeps the complement out of the shares.
    assign result = ascon_pkg::after_ands(state_q ^ second ^ products[320*share+:320], share == 0);
    assign data_o[320*share+:320] = result;

    always_ff @(posedge clk_i) begin
      if (starts_round) begin
        state_q <= ascon_pkg::before_ands(busy ? result : data_i[320*share+:320],
                                          share == 0 ? ascon_pkg::round_constant(left) : 8'b0);
      end
    end
  end

  logic unused;
  assign unused = ^{key_i, tweak_i[63:4], decrypt_i};
endmodule
