// QARMA-64 (Avanzi, ToSC 2017; version 1) with sigma1 and r = 6, as fourteen steps of one S-box
// layer each: seven forward, the reflector, then seven backward. Round 6 is the one beside the
// reflector, and takes a whitening key. The core key k0 has alpha added for decryption.
package qarma_pkg;
  localparam logic [63:0] Sigma1 = 64'hade6f735980cb124;  // Its own inverse.
  localparam logic [63:0] Tau = 64'h0b6da1c75e38f492;
  localparam logic [63:0] InverseTau = 64'h05fad827be41639c;
  localparam logic [63:0] TweakShuffle = 64'h65ef01237cd489ab;
  localparam logic [63:0] InverseTweakShuffle = 64'h4567b108cdef9a23;
  localparam logic [63:0] LfsrCells = 64'hff0ff000f00f0f00;

  // M, which is its own inverse.
  function automatic logic [63:0] mix(logic [63:0] x);
    logic [63:0] near, far;
    near = {x[47:0], x[63:48]} ^ {x[15:0], x[63:16]};
    far = {x[31:0], x[63:32]};
    mix = ((near << 1 & {16{4'he}}) | (near >> 3 & {16{4'h1}})) ^
        ((far << 2 & {16{4'hc}}) | (far >> 2 & {16{4'h3}}));
  endfunction

  function automatic logic [63:0] next_tweak(logic [63:0] tweak);
    logic [63:0] x, stepped;
    x = cells_pkg::gather(tweak, TweakShuffle);
    stepped = (x >> 1 & {16{4'h7}}) | ((x << 3 ^ x << 2) & {16{4'h8}});
    next_tweak = (stepped & LfsrCells) | (x & ~LfsrCells);
  endfunction

  function automatic logic [63:0] previous_tweak(logic [63:0] tweak);
    logic [63:0] stepped;
    stepped = (tweak << 1 & {16{4'he}}) | ((tweak >> 3 ^ tweak) & {16{4'h1}});
    previous_tweak =
        cells_pkg::gather((stepped & LfsrCells) | (tweak & ~LfsrCells), InverseTweakShuffle);
  endfunction

  // Rounds 0 to 6.
  function automatic logic [63:0] forward(logic [63:0] state, logic [63:0] tweak, logic [63:0] key,
                                          logic [63:0] output_key, logic [3:0] round);
    logic [63:0] x;
    x = state ^ (tweak ^ (round == 4'd6 ? output_key : key ^ cells_pkg::round_constant(round)));
    forward = cells_pkg::gather(Sigma1, round == 4'd0 ? x : mix(cells_pkg::gather(x, Tau)));
  endfunction

  // Decryption adds M(k0) after M, which is to add k0 before it.
  function automatic logic [63:0] reflect(logic [63:0] state, logic [63:0] key, logic decrypt);
    logic [63:0] x;
    x = mix(cells_pkg::gather(state, Tau) ^ (decrypt ? key ^ cells_pkg::Alpha : '0));
    reflect = cells_pkg::gather(decrypt ? x : x ^ key, InverseTau);
  endfunction

  // Rounds 6 down to 0.
  function automatic logic [63:0] backward(logic [63:0] state, logic [63:0] tweak, logic [63:0] key,
                                           logic [63:0] input_key, logic [3:0] round);
    logic [63:0] x;
    x = cells_pkg::gather(Sigma1, state);
    backward = (round == 4'd0 ? x : cells_pkg::gather(mix(x), InverseTau)) ^
        (tweak ^ (round == 4'd6 ? input_key :
                  key ^ (cells_pkg::round_constant(round) ^ cells_pkg::Alpha)));
  endfunction
endpackage
