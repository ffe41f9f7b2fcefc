// A queue whose push_ready_o depends on its state alone. With FallThrough, an entry that finds it
// empty is on offer in the same cycle.
module unit_fifo #(
    parameter int Width = 1,
    parameter int Depth = 2,
    parameter bit FallThrough = 1'b0
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             push_valid_i,
    output logic             push_ready_o,
    input  logic [Width-1:0] push_data_i,
    output logic             pop_valid_o,
    input  logic             pop_ready_i,
    output logic [Width-1:0] pop_data_o
);

  localparam int IndexBits = $clog2(Depth);
  localparam logic [IndexBits-1:0] LastIndex = IndexBits'(Depth - 1);

  logic [Width-1:0] slots_q[Depth];
  logic [IndexBits-1:0] head_q, tail_q;
  logic [IndexBits:0] used_q;
  logic passes, pushed, popped;

  assign passes = FallThrough && used_q == '0;
  assign push_ready_o = used_q != (IndexBits + 1)'(Depth);
  assign pop_valid_o = passes ? push_valid_i : used_q != '0;
  assign pop_data_o = passes ? push_data_i : slots_q[head_q];
  assign pushed = push_valid_i && push_ready_o;
  assign popped = pop_valid_o && pop_ready_i;

  always_ff @(posedge clk_i) begin
    if (pushed) begin
      slots_q[tail_q] <= push_data_i;
      tail_q <= tail_q == LastIndex ? '0 : tail_q + 1'b1;
    end
    if (popped) head_q <= head_q == LastIndex ? '0 : head_q + 1'b1;
    if (pushed != popped) used_q <= pushed ? used_q + 1'b1 : used_q - 1'b1;
    if (!rst_ni) {head_q, tail_q, used_q} <= '0;
  end

endmodule
