// The handshake of a core that works on one job at a time. The first step runs in the cycle that
// takes the input, which may be the cycle in which the previous result is taken.
module iteration_control (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic in_valid_i,
    output logic in_ready_o,
    output logic out_valid_o,
    input  logic out_ready_i,
    input  logic last_i,       // This cycle's step ends the job.
    output logic busy_o,       // The step continues a job, and so ignores the core's inputs.
    output logic advance_o     // A step runs in this cycle.
);
  assign in_ready_o = !busy_o && (!out_valid_o || out_ready_i);
  assign advance_o  = busy_o || (in_valid_i && in_ready_o);

  always_ff @(posedge clk_i) begin
    busy_o <= rst_ni && advance_o && !last_i;
    out_valid_o <= rst_ni && (advance_o ? last_i : out_valid_o && !out_ready_i);
  end
endmodule
