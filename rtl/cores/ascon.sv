// The Ascon permutation p^n, with n from 1 to 12 on tweak_i and x0 in the lowest bits of the data.
// Latency and interval are n / RoundsPerCycle, rounded up.
module ascon #(
    parameter int RoundsPerCycle = 1
) (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [  0:0] key_i,
    input  logic [ 63:0] tweak_i,
    input  logic         decrypt_i,
    input  logic [319:0] data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [319:0] data_o
);
  // `left` counts this round and those after it.
  function automatic logic [319:0] run_round(logic [319:0] state, logic [3:0] left);
    logic [319:0] x;
    x = ascon_pkg::before_ands(state, ascon_pkg::round_constant(left));
    run_round = ascon_pkg::after_ands(x ^ (~{x[63:0], x[319:64]} & {x[127:0], x[319:128]}), 1'b1);
  endfunction

  // A last step with fewer rounds taps the chain early, which keeps multiplexers out of it.
  function automatic logic [319:0] run_step(logic [319:0] state, logic [3:0] left);
    logic [319:0] chain;
    chain = run_round(state, left);
    run_step = chain;
    for (int i = 1; i < RoundsPerCycle; i++) begin
      chain = run_round(chain, left - 4'(i));
      if (left > 4'(i)) run_step = chain;
    end
  endfunction

  logic busy, advance;
  logic [3:0] left, left_q;
  assign left = busy ? left_q : tweak_i[3:0];
  iteration_control u_control (
      .last_i   (left <= 4'(RoundsPerCycle)),
      .busy_o   (busy),
      .advance_o(advance),
      .*
  );

  always_ff @(posedge clk_i) begin
    left_q <= left - 4'(RoundsPerCycle);
    if (advance) data_o <= run_step(busy ? data_o : data_i, left);
  end

  logic unused;
  assign unused = ^{key_i, tweak_i[63:4], decrypt_i};
endmodule
