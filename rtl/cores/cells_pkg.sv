// What PRINCE and QARMA-64 share. A word is 16 cells of 4 bits, and cell 0 is in its top bits. A
// table has one entry in each cell, so it reads as the papers print it.
package cells_pkg;
  localparam logic [63:0] Alpha = 64'hc0ac29b7c97c50dd;

  function automatic logic [3:0] cell_at(logic [63:0] word, logic [3:0] index);
    cell_at = word[{~index, 2'b0}+:4];
  endfunction

  // Cell i of the result is the cell of `source` that cell i of `indices` names. With a constant
  // source this is an S-box layer, and with constant indices a permutation.
  function automatic logic [63:0] gather(logic [63:0] source, logic [63:0] indices);
    /*verilator no_inline_task*/
    for (int i = 0; i < 16; i++) gather[4*i+:4] = cell_at(source, indices[4*i+:4]);
  endfunction

  // The constant of round 0 to 5.
  function automatic logic [63:0] round_constant(logic [3:0] round);
    case (round)
      4'd1: round_constant = 64'h13198a2e03707344;
      4'd2: round_constant = 64'ha4093822299f31d0;
      4'd3: round_constant = 64'h082efa98ec4e6c89;
      4'd4: round_constant = 64'h452821e638d01377;
      4'd5: round_constant = 64'hbe5466cf34e90c6c;
      default: round_constant = '0;
    endcase
  endfunction

  // The whitening keys, first that of the input. Decryption exchanges them.
  function automatic logic [127:0] whitening_keys(logic [63:0] key, logic decrypt);
    logic [63:0] derived;
    derived = {key[0], key[63:2], key[1] ^ key[63]};
    whitening_keys = decrypt ? {derived, key} : {key, derived};
  endfunction

  function automatic logic [63:0] core_key(logic [63:0] key, logic decrypt);
    core_key = decrypt ? key ^ Alpha : key;
  endfunction
endpackage
