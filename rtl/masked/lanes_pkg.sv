// Arithmetic on a word full of elements of GF(2), GF(4) or GF(16), which have 1, 2 or 4 `bits`. The
// bases are those of aes_sbox_pkg. A simulator does all the elements at once.
package lanes_pkg;
  // In GF(4) this squares.
  function automatic logic [63:0] swap_bits(logic [63:0] a);
    swap_bits = (a & {32{2'b01}}) << 1 | (a >> 1) & {32{2'b01}};
  endfunction

  // The sum of the halves of each element of GF(16), in both halves.
  function automatic logic [63:0] fold(logic [63:0] a);
    fold = a ^ ((a & {16{4'b0011}}) << 2 | (a >> 2) & {16{4'b0011}});
  endfunction

  function automatic logic [63:0] multiply4(logic [63:0] a, logic [63:0] b);
    /*verilator no_inline_task*/
    multiply4 = (a & b) ^ ((a ^ swap_bits(a)) & (b ^ swap_bits(b)));
  endfunction

  function automatic logic [63:0] scale4(logic [63:0] a);
    scale4 = multiply4({32{aes_sbox_pkg::Norm4}}, a);
  endfunction

  function automatic logic [63:0] multiply16(logic [63:0] a, logic [63:0] b);
    /*verilator no_inline_task*/
    multiply16 = multiply4(a, b) ^ scale4(multiply4(fold(a), fold(b)));
  endfunction

  function automatic logic [63:0] square_and_scale16(logic [63:0] a);
    /*verilator no_inline_task*/
    square_and_scale16 =
        multiply16({16{aes_sbox_pkg::Norm16}}, swap_bits(a) ^ scale4(swap_bits(fold(a))));
  endfunction

  function automatic logic [63:0] multiply(int bits, logic [63:0] a, logic [63:0] b);
    if (bits == 4) multiply = multiply16(a, b);
    else if (bits == 2) multiply = multiply4(a, b);
    else multiply = a & b;
  endfunction

  // The norm of {a, b} in the next field up is a b + square_and_scale(a + b).
  function automatic logic [63:0] square_and_scale(int bits, logic [63:0] a);
    if (bits == 4) square_and_scale = square_and_scale16(a);
    else square_and_scale = scale4(swap_bits(a));
  endfunction
endpackage
