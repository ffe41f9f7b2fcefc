// The unmasked AES S-box between two registers, to set beside masked_sbox_core. Latency 2.
module plain_sbox_core (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    input  logic [ 0:0] key_i,
    input  logic [63:0] tweak_i,
    input  logic        decrypt_i,
    input  logic [ 7:0] data_i,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [ 7:0] data_o
);
  logic [1:0] load;
  pipeline_control #(.Stages(2)) u_control (.load_o(load), .*);

  logic [7:0] byte_q;
  always_ff @(posedge clk_i) begin
    if (load[0]) byte_q <= data_i;
    if (load[1]) data_o <= aes_sbox_pkg::sbox(byte_q, 1'b0);
  end

  logic unused;
  assign unused = ^{key_i, tweak_i, decrypt_i};
endmodule
