// An iteration_control for jobs with a fixed number of steps.
module counted_control #(
    parameter int Steps = 2
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     in_valid_i,
    output logic                     in_ready_o,
    output logic                     out_valid_o,
    input  logic                     out_ready_i,
    output logic                     busy_o,
    output logic                     advance_o,
    output logic [$clog2(Steps)-1:0] step_o        // 0 between jobs.
);
  logic last;
  assign last = 32'(step_o) == Steps - 1;

  iteration_control u_control (.last_i(last), .*);

  always_ff @(posedge clk_i) begin
    step_o <= rst_ni && advance_o && !last ? step_o + 1'b1 : '0;
  end
endmodule
