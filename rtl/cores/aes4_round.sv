// Four AES rounds with independent keys, as Flat-OCB-f mixes its nonce: each adds its key first,
// and each has MixColumns. Latency and interval 4.
module aes4_round (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [511:0] key_i,
    input  logic [ 63:0] tweak_i,
    input  logic         decrypt_i,
    input  logic [127:0] data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] data_o
);
  logic busy, advance;
  logic [1:0] round;
  counted_control #(.Steps(4)) u_control (.busy_o(busy), .advance_o(advance), .step_o(round), .*);

  logic [383:0] keys_q;
  logic [127:0] keyed;
  assign keyed = busy ? data_o ^ keys_q[127:0] : data_i ^ key_i[127:0];

  always_ff @(posedge clk_i) begin
    keys_q <= {key_i[511:384], busy ? keys_q[383:128] : key_i[383:128]};
    if (advance) begin
      data_o <=
          aes_pkg::mix_columns(aes_pkg::sub_bytes(aes_pkg::shift_rows(keyed, 1'b0), 1'b0), 1'b0);
    end
  end

  logic unused;
  assign unused = ^{tweak_i, decrypt_i, round};
endmodule
