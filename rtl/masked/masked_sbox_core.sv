// One masked AES S-box as a core, so that its leakage can be assessed alone. It takes a byte in
// every cycle. Latency 8 with DOM, and 5 with TI.
module masked_sbox_core #(
    parameter int Shares = 2,
    parameter bit Threshold = 1'b0,
    localparam int RandomBits = masking_pkg::sbox_random_bits(Shares, Threshold, 1'b1)
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  logic [    Shares-1:0] key_i,
    input  logic [          63:0] tweak_i,
    input  logic                  decrypt_i,
    input  logic [  8*Shares-1:0] data_i,
    input  logic [RandomBits-1:0] random_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output logic [  8*Shares-1:0] data_o
);
  localparam int Stages = masking_pkg::sbox_stages(Threshold);

  logic [Stages-1:0] load;
  pipeline_control #(.Stages(Stages)) u_control (.load_o(load), .*);

  masked_sbox #(.Shares(Shares), .Threshold(Threshold)) u_sbox (
      .enable_i        (load),
      .enters_inverse_i(1'b0),
      .leaves_inverse_i(1'b0),
      .*
  );

  logic unused;
  assign unused = ^{key_i, tweak_i, decrypt_i};
endmodule
