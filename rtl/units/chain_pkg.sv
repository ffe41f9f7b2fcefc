// What the units of SUNDAE and AES-LBBB have in common. Bytes count from the most significant.
package chain_pkg;

  // Counts the bytes of up to two blocks.
  typedef logic [5:0] length_t;

  // Ones in the bytes that a string has in its first or second block.
  function automatic logic [127:0] byte_mask(input length_t bytes, input logic second);
    for (int i = 0; i < 16; i++) byte_mask[120-8*i+:8] = {8{{1'b0, second, 4'(i)} < bytes}};
  endfunction

  // The byte 0x80 after the string, if that is in this block.
  function automatic logic [127:0] padding(input length_t bytes, input logic second);
    for (int i = 0; i < 16; i++) padding[120-8*i+:8] = {{1'b0, second, 4'(i)} == bytes, 7'b0};
  endfunction

endpackage
