// PRINCE (Borghoff et al., ASIACRYPT 2012; not PRINCEv2) as twelve steps of one S-box layer each:
// six forward, then six backward. The core key k1 has alpha added for decryption.
package prince_pkg;
  localparam logic [63:0] Sbox = 64'hbf32ac916780e5d4;
  localparam logic [63:0] InverseSbox = 64'hb732fd89a6405ec1;
  localparam logic [63:0] ShiftRows = 64'h05af49e38d27c16b;
  localparam logic [63:0] InverseShiftRows = 64'h0da741eb852fc963;

  // M'. Each group of four cells is the sum of its four rotations, masked.
  function automatic logic [63:0] mix(logic [63:0] x);
    logic [63:0] by1, by2, by3;
    by1 = (x << 4 & {4{16'hfff0}}) | (x >> 12 & {4{16'h000f}});
    by2 = (x << 8 & {4{16'hff00}}) | (x >> 8 & {4{16'h00ff}});
    by3 = (x << 12 & {4{16'hf000}}) | (x >> 4 & {4{16'h0fff}});
    mix = (x & 64'h7d7d_bebe_bebe_7d7d) ^ (by1 & 64'hbebe_d7d7_d7d7_bebe) ^
        (by2 & 64'hd7d7_ebeb_ebeb_d7d7) ^ (by3 & 64'hebeb_7d7d_7d7d_ebeb);
  endfunction

  // Rounds 0 to 5.
  function automatic logic [63:0] forward(logic [63:0] state, logic [63:0] key, logic [3:0] round);
    logic [63:0] x;
    x = round == 4'd0 ? state : cells_pkg::gather(state, ShiftRows);
    forward = mix(cells_pkg::gather(Sbox, x ^ (key ^ cells_pkg::round_constant(round))));
  endfunction

  // Rounds 5 down to 0.
  function automatic logic [63:0] backward(logic [63:0] state, logic [63:0] key, logic [3:0] round);
    logic [63:0] x;
    x = round == 4'd5 ? state : mix(cells_pkg::gather(state, InverseShiftRows));
    backward = cells_pkg::gather(InverseSbox, x) ^
        (key ^ (cells_pkg::round_constant(round) ^ cells_pkg::Alpha));
  endfunction
endpackage
