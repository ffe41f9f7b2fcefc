// The product of key and data in GF(2^64) modulo x^64 + x^4 + x^3 + x + 1. Latency and interval 1.
module multiplier (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [ 63:0] key_i,
    input  logic [ 63:0] tweak_i,
    input  logic         decrypt_i,
    input  logic [ 63:0] data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [ 63:0] data_o
);
  // The sum of a x^i over the bits i of b, as a balanced tree. It has 71 bits.
  function automatic logic [70:0] times_byte(logic [63:0] a, logic [7:0] b);
    logic [64:0] pair0, pair1, pair2, pair3;
    pair0 = {1'b0, a & {64{b[0]}}} ^ {a & {64{b[1]}}, 1'b0};
    pair1 = {1'b0, a & {64{b[2]}}} ^ {a & {64{b[3]}}, 1'b0};
    pair2 = {1'b0, a & {64{b[4]}}} ^ {a & {64{b[5]}}, 1'b0};
    pair3 = {1'b0, a & {64{b[6]}}} ^ {a & {64{b[7]}}, 1'b0};
    times_byte = ({6'b0, pair0} ^ {4'b0, pair1, 2'b0}) ^ ({2'b0, pair2, 4'b0} ^ {pair3, 6'b0});
  endfunction

  function automatic logic [94:0] times_word(logic [63:0] a, logic [31:0] b);
    times_word = ({24'b0, times_byte(a, b[7:0])} ^ {16'b0, times_byte(a, b[15:8]), 8'b0}) ^
        ({8'b0, times_byte(a, b[23:16]), 16'b0} ^ {times_byte(a, b[31:24]), 24'b0});
  endfunction

  function automatic logic [63:0] multiply(logic [63:0] a, logic [63:0] b);
    logic [63:0] high, low;
    {high, low} = {33'b0, times_word(a, b[31:0])} ^ {1'b0, times_word(a, b[63:32]), 32'b0};
    // What the reduction of the high half carries out is reduced along with it.
    high = high ^ (high >> 60) ^ (high >> 61);
    multiply = low ^ ((high ^ (high << 1)) ^ ((high ^ (high << 1)) << 3));
  endfunction

  logic load;
  pipeline_control #(.Stages(1)) u_control (.load_o(load), .*);

  always_ff @(posedge clk_i) begin
    if (load) data_o <= multiply(key_i, data_i);
  end

  logic unused;
  assign unused = ^{tweak_i, decrypt_i};
endmodule
