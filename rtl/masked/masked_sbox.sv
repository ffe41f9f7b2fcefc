// Masked AES S-boxes side by side: the tower-field inverter of aes_sbox_pkg, on masked multipliers.
//
// Stage 0 registers the input in the tower's basis, so that the glitches of that map cannot make
// its halves depend on each other. Four products follow. DOM registers the sum of each product's
// terms before it is used again, for the same reason, and so has 8 stages to TI's 5.
module masked_sbox #(
    parameter int Shares = 2,
    parameter bit Threshold = 1'b0,
    parameter int Lanes = 1,
    // If not, one stage is enabled at a time, and stage 0 only once the result has been used.
    parameter bit Pipelined = 1'b1,
    localparam int Stages = masking_pkg::sbox_stages(Threshold),
    localparam int RandomBits = Lanes * masking_pkg::sbox_random_bits(Shares, Threshold, Pipelined),
    localparam int Bytes = Shares * Lanes
) (
    input  logic                  clk_i,
    input  logic [    Stages-1:0] enable_i,
    input  logic                  enters_inverse_i,  // The direction of the bytes on data_i,
    input  logic                  leaves_inverse_i,  // and of those on data_o.
    input  logic [   8*Bytes-1:0] data_i,
    input  logic [RandomBits-1:0] random_i,
    output logic [   8*Bytes-1:0] data_o
);
  localparam int Step = Threshold ? 1 : 2;  // Stages from one product to the next.
  localparam int Masks = Lanes * masking_pkg::masks(Shares, Threshold);
  localparam int Stride = Pipelined ? Masks : 0;
  localparam logic [8*Bytes-1:0] Constant = (8 * Bytes)'({Lanes{aes_sbox_pkg::AffineConstant}});

  function automatic logic [8*Bytes-1:0] map(logic leaving, logic inverse, logic [8*Bytes-1:0] x);
    for (int i = 0; i < Bytes; i++) map[8*i+:8] = tower_pkg::map(leaving, inverse, x[8*i+:8]);
  endfunction

  logic [8*Bytes-1:0] byte_q, late_byte, byte_factors, byte_crossed, inverse_byte;
  logic [4*Bytes-1:0] byte_high, byte_low, nibble_sum, nibble, late_nibble;
  logic [4*Bytes-1:0] nibble_factors, nibble_crossed, inverse_nibble_sum, inverse_nibble;
  logic [2*Bytes-1:0] nibble_high, nibble_low, pair_sum, pair;

  always_ff @(posedge clk_i) begin
    if (enable_i[0]) begin
      byte_q <= map(1'b0, enters_inverse_i, enters_inverse_i ? data_i ^ Constant : data_i);
    end
  end

  // Down the tower: `nibble` is the norm of the byte, and `pair` that of the nibble.
  always_comb begin
    for (int i = 0; i < Bytes; i++) {byte_high[4*i+:4], byte_low[4*i+:4]} = byte_q[8*i+:8];
  end

  masked_multiplier #(
      .Shares(Shares), .Threshold(Threshold), .ElementBits(4), .Width(4 * Lanes), .Norm(1'b1)
  ) u_byte_norm (
      .clk_i, .enable_i(enable_i[1]), .x_i(byte_high), .y_i(byte_low),
      .random_i(random_i[0+:4*Masks]), .product_o(nibble_sum)
  );
  delay_line #(.Width(4 * Bytes), .Stages(Step - 1)) u_nibble (
      .clk_i, .enable_i(enable_i[Step]), .data_i(nibble_sum), .data_o(nibble)
  );

  always_comb begin
    for (int i = 0; i < Bytes; i++) {nibble_high[2*i+:2], nibble_low[2*i+:2]} = nibble[4*i+:4];
  end

  masked_multiplier #(
      .Shares(Shares), .Threshold(Threshold), .ElementBits(2), .Width(2 * Lanes), .Norm(1'b1)
  ) u_nibble_norm (
      .clk_i, .enable_i(enable_i[Step+1]), .x_i(nibble_high), .y_i(nibble_low),
      .random_i(random_i[4*Stride+:2*Masks]), .product_o(pair_sum)
  );
  delay_line #(.Width(2 * Bytes), .Stages(Step - 1)) u_pair (
      .clk_i, .enable_i(enable_i[2*Step]), .data_i(pair_sum), .data_o(pair)
  );

  // Up again: an inverse is the crossed halves times the inverse of the norm.
  if (Pipelined) begin : gen_delays
    delay_line #(.Width(4 * Bytes), .Stages(Step)) u_late_nibble (
        .clk_i, .enable_i(enable_i[2*Step:Step+1]), .data_i(nibble), .data_o(late_nibble)
    );
    delay_line #(.Width(8 * Bytes), .Stages(3 * Step)) u_late_byte (
        .clk_i, .enable_i(enable_i[3*Step:1]), .data_i(byte_q), .data_o(late_byte)
    );
  end else begin : gen_held
    assign late_nibble = nibble;
    assign late_byte   = byte_q;
  end

  always_comb begin
    for (int i = 0; i < Bytes; i++) begin
      nibble_factors[4*i+:4] = {2{aes_sbox_pkg::square4(pair[2*i+:2])}};
    end
  end
  assign nibble_crossed = (late_nibble & {Bytes{4'h3}}) << 2 | (late_nibble >> 2) & {Bytes{4'h3}};

  masked_multiplier #(
      .Shares(Shares), .Threshold(Threshold), .ElementBits(2), .Width(4 * Lanes)
  ) u_nibble_inverse (
      .clk_i, .enable_i(enable_i[2*Step+1]), .x_i(nibble_factors), .y_i(nibble_crossed),
      .random_i(random_i[6*Stride+:4*Masks]), .product_o(inverse_nibble_sum)
  );
  delay_line #(.Width(4 * Bytes), .Stages(Step - 1)) u_inverse_nibble (
      .clk_i, .enable_i(enable_i[3*Step]), .data_i(inverse_nibble_sum), .data_o(inverse_nibble)
  );

  always_comb for (int i = 0; i < Bytes; i++) byte_factors[8*i+:8] = {2{inverse_nibble[4*i+:4]}};
  assign byte_crossed = (late_byte & {Bytes{8'h0f}}) << 4 | (late_byte >> 4) & {Bytes{8'h0f}};

  masked_multiplier #(
      .Shares(Shares), .Threshold(Threshold), .ElementBits(4), .Width(8 * Lanes)
  ) u_byte_inverse (
      .clk_i, .enable_i(enable_i[3*Step+1]), .x_i(byte_factors), .y_i(byte_crossed),
      .random_i(random_i[10*Stride+:8*Masks]), .product_o(inverse_byte)
  );

  assign data_o = map(1'b1, leaves_inverse_i, inverse_byte) ^ (leaves_inverse_i ? '0 : Constant);
endmodule
