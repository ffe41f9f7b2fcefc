// Trivium (De Canniere and Preneel, eSTREAM), 64 steps a cycle, as a source of masks.
//
// Reset loads key and IV, whose bytes are in the order of the eSTREAM vectors, the first lowest.
// The key stream starts 19 cycles later, first bit lowest. It leaves through a register, so that
// the generator's glitches do not reach a core.
module trivium (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [79:0] key_i,
    input  logic [79:0] iv_i,
    output logic [63:0] random_o
);
  // The newest bit of each register is on top, so the next 64 values of its n-th bit are a slice
  // that starts n below the top.
  logic [92:0] a_q;
  logic [83:0] b_q;
  logic [110:0] c_q;

  logic [63:0] from_a, from_b, from_c;
  assign from_a = a_q[93-66+:64] ^ a_q[0+:64];
  assign from_b = b_q[84-69+:64] ^ b_q[0+:64];
  assign from_c = c_q[111-66+:64] ^ c_q[0+:64];

  always_ff @(posedge clk_i) begin
    random_o <= from_a ^ from_b ^ from_c;
    if (!rst_ni) begin
      a_q <= {key_i, 13'b0};
      b_q <= {iv_i, 4'b0};
      c_q <= 111'b111;
    end else begin
      a_q <= {from_c ^ (c_q[2+:64] & c_q[1+:64]) ^ a_q[93-69+:64], a_q[92:64]};
      b_q <= {from_a ^ (a_q[2+:64] & a_q[1+:64]) ^ b_q[84-78+:64], b_q[83:64]};
      c_q <= {from_b ^ (b_q[2+:64] & b_q[1+:64]) ^ c_q[111-87+:64], c_q[110:64]};
    end
  end
endmodule
