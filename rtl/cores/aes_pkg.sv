// The steps of AES-128 (FIPS 197). Byte 0 of a block or a column is in its top bits.
package aes_pkg;
  function automatic logic [31:0] sub_word(logic [31:0] x, logic inverse);
    sub_word = {
      aes_sbox_pkg::sbox(x[31:24], inverse),
      aes_sbox_pkg::sbox(x[23:16], inverse),
      aes_sbox_pkg::sbox(x[15:8], inverse),
      aes_sbox_pkg::sbox(x[7:0], inverse)
    };
  endfunction

  function automatic logic [127:0] sub_bytes(logic [127:0] x, logic inverse);
    for (int i = 0; i < 4; i++) sub_bytes[32*i+:32] = sub_word(x[32*i+:32], inverse);
  endfunction

  function automatic logic [127:0] shift_rows(logic [127:0] x, logic inverse);
    logic [127:0] left, right;
    left = {x[95:0], x[127:96]};
    right = {x[31:0], x[127:32]};
    shift_rows = (x & {4{32'hff000000}}) | ((inverse ? right : left) & {4{32'h00ff0000}}) |
        ({x[63:0], x[127:64]} & {4{32'h0000ff00}}) | ((inverse ? left : right) & {4{32'h000000ff}});
  endfunction

  // Each byte times x.
  function automatic logic [31:0] double_bytes(logic [31:0] x);
    logic [31:0] carry;
    carry = (x >> 7) & 32'h01010101;
    double_bytes = ((x << 1) & 32'hfefefefe) ^ (carry | carry << 1 | carry << 3 | carry << 4);
  endfunction

  // The inverse matrix is the forward one times the circulant (5, 0, 4, 0).
  function automatic logic [31:0] mix_column(logic [31:0] column, logic inverse);
    logic [31:0] x, pairs;
    x = inverse ? column ^ double_bytes(double_bytes(column ^ {column[15:0], column[31:16]})) :
        column;
    pairs = x ^ {x[23:0], x[31:24]};
    mix_column = double_bytes(pairs) ^ ({x[23:0], x[31:24]} ^ {pairs[15:0], pairs[31:16]});
  endfunction

  function automatic logic [127:0] mix_columns(logic [127:0] x, logic inverse);
    for (int i = 0; i < 4; i++) mix_columns[32*i+:32] = mix_column(x[32*i+:32], inverse);
  endfunction

  // The constant for step 0 to 9 of the key schedule, in the direction in which it runs.
  function automatic logic [7:0] round_constant(logic [3:0] step, logic backwards);
    logic [127:0] constants;
    constants = backwards ? 128'h01020408102040801b36 : 128'h361b8040201008040201;
    round_constant = constants[8*step+:8];
  endfunction

  function automatic logic [127:0] step_key(logic [127:0] key, logic [7:0] constant,
                                            logic backwards);
    logic [31:0] w0, w1, w2, w3, last, added;
    {w0, w1, w2, w3} = key;
    last = backwards ? w3 ^ w2 : w3;
    added = sub_word({last[23:0], last[31:24]}, 1'b0) ^ {constant, 24'b0};
    step_key = backwards ? {w0 ^ added, w1 ^ w0, w2 ^ w1, last} :
        {w0, w0 ^ w1, w0 ^ w1 ^ w2, w0 ^ w1 ^ w2 ^ w3} ^ {4{added}};
  endfunction

  // The round key that a direction starts from, out of a core's key port.
  function automatic logic [127:0] first_key(logic [255:0] keys, logic backwards);
    first_key = backwards ? keys[255:128] : keys[127:0];
  endfunction
endpackage
