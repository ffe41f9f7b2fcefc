// Registers in a row, each with its enable. With none it is a wire.
module delay_line #(
    parameter int Width = 1,
    parameter int Stages = 1,
    localparam int Enables = Stages > 0 ? Stages : 1
) (
    input  logic               clk_i,
    input  logic [Enables-1:0] enable_i,
    input  logic [  Width-1:0] data_i,
    output logic [  Width-1:0] data_o
);
  if (Stages == 0) begin : gen_wire
    logic unused;
    assign unused = ^{clk_i, enable_i};
    assign data_o = data_i;
  end else begin : gen_registers
    logic [Stages*Width-1:0] stages_q;
    logic [(Stages+1)*Width-1:0] taps;
    assign taps   = {stages_q, data_i};
    assign data_o = stages_q[(Stages-1)*Width+:Width];

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < Stages; i++) begin
        if (enable_i[i]) stages_q[Width*i+:Width] <= taps[Width*i+:Width];
      end
    end
  end
endmodule
