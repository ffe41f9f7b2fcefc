// What a masking costs. Domain-oriented masking (DOM) of order d has d + 1 shares, and a threshold
// implementation (TI) has three. Shares lie side by side, share 0 lowest.
package masking_pkg;
  // Fresh bits for each bit of a product.
  function automatic int masks(int shares, bit threshold);
    masks = threshold ? 2 : shares * (shares - 1) / 2;
  endfunction

  function automatic int sbox_stages(bit threshold);
    sbox_stages = threshold ? 5 : 8;
  endfunction

  // Fresh bits a cycle for one S-box, whose four products have 4, 2, 4 and 8 bits. Unless it is
  // pipelined, they are made in different cycles and so draw on the same wires.
  function automatic int sbox_random_bits(int shares, bit threshold, bit pipelined);
    sbox_random_bits = (pipelined ? 18 : 8) * masks(shares, threshold);
  endfunction
endpackage
