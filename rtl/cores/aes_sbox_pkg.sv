// The AES S-box and its inverse, around one inverter in the tower field GF(((2^2)^2)^2).
//
// Each extension has a normal basis (Y^q, Y) with Y^2 + Y + norm = 0, so 1 is all ones. Of every
// choice of norms and of a root of the AES polynomial, this one has the sparsest linear maps.
package aes_sbox_pkg;
  localparam logic [1:0] Norm4 = 2'h1;
  localparam logic [3:0] Norm16 = 4'h2;
  localparam logic [7:0] AffineConstant = 8'h63;

  // Byte i of a matrix selects the inputs whose sum is output bit i. ToTower maps x to 8'h56.
  localparam logic [63:0] ToTower = 64'h71e7e163019b4f61;
  localparam logic [63:0] FromTower = 64'h21d7de81bd711108;
  localparam logic [63:0] FromTowerThenAffine = 64'h14448254f49e31a1;
  localparam logic [63:0] InverseAffineThenToTower = 64'h53904b50a4d07319;

  function automatic logic [7:0] transform(logic [63:0] matrix, logic [7:0] x);
    for (int i = 0; i < 8; i++) transform[i] = ^(matrix[8*i+:8] & x);
  endfunction

  function automatic logic [1:0] multiply4(logic [1:0] a, logic [1:0] b);
    multiply4 = (a & b) ^ {2{^a & ^b}};
  endfunction

  function automatic logic [3:0] multiply16(logic [3:0] a, logic [3:0] b);
    logic [1:0] shared;
    shared = multiply4(Norm4, multiply4(a[3:2] ^ a[1:0], b[3:2] ^ b[1:0]));
    multiply16 = {multiply4(a[3:2], b[3:2]) ^ shared, multiply4(a[1:0], b[1:0]) ^ shared};
  endfunction

  // In GF(4) this is also the inverse.
  function automatic logic [1:0] square4(logic [1:0] a);
    square4 = {a[0], a[1]};
  endfunction

  function automatic logic [3:0] square16(logic [3:0] a);
    square16 = {square4(a[3:2]), square4(a[1:0])} ^ {2{multiply4(Norm4, square4(a[3:2] ^ a[1:0]))}};
  endfunction

  function automatic logic [3:0] invert16(logic [3:0] a);
    logic [1:0] factor;
    factor   = square4(multiply4(a[3:2], a[1:0]) ^ multiply4(Norm4, square4(a[3:2] ^ a[1:0])));
    invert16 = {multiply4(factor, a[1:0]), multiply4(factor, a[3:2])};
  endfunction

  function automatic logic [7:0] invert256(logic [7:0] a);
    logic [3:0] factor;
    factor = invert16(multiply16(a[7:4], a[3:0]) ^ multiply16(Norm16, square16(a[7:4] ^ a[3:0])));
    invert256 = {multiply16(factor, a[3:0]), multiply16(factor, a[7:4])};
  endfunction

  function automatic logic [7:0] compute(logic [7:0] x, logic inverse);
    logic [7:0] y;
    y = inverse ? transform(InverseAffineThenToTower, x ^ AffineConstant) : transform(ToTower, x);
    y = invert256(y);
    compute =
        inverse ? transform(FromTower, y) : transform(FromTowerThenAffine, y) ^ AffineConstant;
  endfunction

`ifdef VERILATOR
  // A simulator is far quicker with a table of the same function.
  typedef logic [7:0] table_t[512];

  function automatic table_t tabulate();
    for (int i = 0; i < 512; i++) tabulate[i] = compute(i[7:0], i[8]);
  endfunction

  table_t computed = tabulate();
`endif

  function automatic logic [7:0] sbox(logic [7:0] x, logic inverse);
`ifdef VERILATOR
    sbox = computed[{inverse, x}];
`else
    sbox = compute(x, inverse);
`endif
  endfunction
endpackage
