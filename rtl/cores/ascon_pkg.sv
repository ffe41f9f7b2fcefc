// The linear parts of an Ascon round, on either side of the S-box's ANDs. x0 is in the lowest bits.
package ascon_pkg;
  // `left` counts this round and those after it.
  function automatic logic [7:0] round_constant(logic [3:0] left);
    round_constant = {left + 4'd3, ~(left + 4'd3)};
  endfunction

  function automatic logic [319:0] before_ands(logic [319:0] state, logic [7:0] constant);
    logic [63:0] x0, x1, x2, x3, x4;
    {x4, x3, x2, x1, x0} = state;
    before_ands = {x4 ^ x3, x3, x2 ^ {56'b0, constant} ^ x1, x1, x0 ^ x4};
  endfunction

  function automatic logic [63:0] diffuse(logic [63:0] x, int first, int second);
    diffuse = x ^ (x >> first | x << 64 - first) ^ (x >> second | x << 64 - second);
  endfunction

  // Of several shares, only one `complements`.
  function automatic logic [319:0] after_ands(logic [319:0] state, logic complements);
    logic [63:0] y0, y1, y2, y3, y4;
    {y4, y3, y2, y1, y0} = state;
    after_ands = {
      diffuse(y4, 7, 41),
      diffuse(y3 ^ y2, 10, 17),
      diffuse(complements ? ~y2 : y2, 1, 6),
      diffuse(y1 ^ y0, 61, 39),
      diffuse(y0 ^ y4, 19, 28)
    };
  endfunction
endpackage
