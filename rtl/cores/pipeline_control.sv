// The handshake of an elastic pipeline. A stage moves on when the next one is empty or moves too,
// so bubbles collapse while the output is stalled.
module pipeline_control #(
    parameter int Stages = 1
) (
    input  logic              clk_i,
    input  logic              rst_ni,
    input  logic              in_valid_i,
    output logic              in_ready_o,
    output logic              out_valid_o,
    input  logic              out_ready_i,
    output logic [Stages-1:0] load_o        // Which stages take a job at this clock edge.
);
  logic [Stages-1:0] valid_q, ready;
  logic [Stages:0] offered;

  for (genvar stage = 0; stage < Stages; stage++) begin : gen_ready
    assign ready[stage] = out_ready_i || !(&valid_q[Stages-1:stage]);
  end

  assign offered = {valid_q, in_valid_i};
  assign load_o = offered[Stages-1:0] & ready;
  assign in_ready_o = ready[0];
  assign out_valid_o = offered[Stages];

  always_ff @(posedge clk_i) begin
    valid_q <= rst_ni ? load_o | (valid_q & ~ready) : '0;
  end
endmodule
