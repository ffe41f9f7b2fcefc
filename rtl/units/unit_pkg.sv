// What the units have in common. docs/rtl.md describes their ports and schedules.
package unit_pkg;

  // Counts blocks or words of a message.
  typedef logic [11:0] count_t;

  // Of a job's two messages, which it works on.
  typedef struct packed {
    logic has_old;
    logic has_new;
    // The old message comes only in part, so the tags are those of a difference.
    logic partial;
  } operation_t;

  // Times x in GF(2^128).
  function automatic logic [127:0] doubled(input logic [127:0] value);
    doubled = {value[126:0], 1'b0} ^ (value[127] ? 128'h87 : 128'h0);
  endfunction

  function automatic logic [63:0] reversed_bytes(input logic [63:0] word);
    for (int i = 0; i < 8; i++) reversed_bytes[8*i+:8] = word[8*(7-i)+:8];
  endfunction

  // A MEAS key as the words x1 and x0 of a sponge.
  function automatic logic [127:0] sponge_words(input logic [127:0] key);
    sponge_words = {reversed_bytes(key[127:64]), reversed_bytes(key[63:0])};
  endfunction

endpackage
