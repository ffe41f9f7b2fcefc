// The masks of one pass of Flat-OCB: the tag's, if this side makes it, and then each block's.
module ocb_masks #(
    parameter bit MasksTag = 1'b1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [127:0] l_i,
    input logic [127:0] offset_i,
    input unit_pkg::count_t blocks_i,
    input logic advance_i,

    output logic [127:0] mask_o,
    output logic at_tag_o,
    output logic first_o,
    output logic last_o
);

  unit_pkg::count_t done_q;
  logic begun_q;
  logic [127:0] power_q, power, twice;

  assign first_o = !begun_q;
  assign at_tag_o = MasksTag && !begun_q;
  assign last_o = at_tag_o ? blocks_i == '0 : done_q == blocks_i - 1'b1;
  assign power = done_q == '0 ? l_i : power_q;
  assign twice = unit_pkg::doubled(power);
  assign mask_o = offset_i ^ (at_tag_o || last_o ? power : '0) ^ (at_tag_o ? '0 : twice);

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      begun_q <= !last_o;
      done_q <= last_o || at_tag_o ? '0 : done_q + 1'b1;
      power_q <= twice;
    end
    if (!rst_ni) {begun_q, done_q} <= '0;
  end

endmodule
