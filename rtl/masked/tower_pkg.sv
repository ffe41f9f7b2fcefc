// The linear maps on either side of the S-box's inverter, which act on each share alone.
package tower_pkg;
  function automatic logic [7:0] compute(logic leaving, logic inverse, logic [7:0] x);
    logic [7:0] forwards, backwards;
    forwards = aes_sbox_pkg::transform(
        leaving ? aes_sbox_pkg::FromTowerThenAffine : aes_sbox_pkg::ToTower, x);
    backwards = aes_sbox_pkg::transform(
        leaving ? aes_sbox_pkg::FromTower : aes_sbox_pkg::InverseAffineThenToTower, x);
    compute = inverse ? backwards : forwards;
  endfunction

`ifdef VERILATOR
  typedef logic [7:0] table_t[1024];

  function automatic table_t tabulate();
    for (int i = 0; i < 1024; i++) tabulate[i] = compute(i[9], i[8], i[7:0]);
  endfunction

  table_t computed = tabulate();
`endif

  function automatic logic [7:0] map(logic leaving, logic inverse, logic [7:0] x);
`ifdef VERILATOR
    map = computed[{leaving, inverse, x}];
`else
    map = compute(leaving, inverse, x);
`endif
  endfunction
endpackage
