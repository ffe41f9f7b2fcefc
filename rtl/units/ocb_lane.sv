// One AES core of Flat-OCB between its masks. As in the paper, the masks are made twice, which is
// smaller than keeping one for each block in flight.
module ocb_lane #(
    parameter bit MasksTag = 1'b1,
    parameter int PassesInCore = 4
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [127:0] l_i,

    input logic pass_valid_i,
    output logic pass_ready_o,
    input logic [127:0] pass_offset_i,
    input unit_pkg::count_t pass_blocks_i,

    input logic text_valid_i,
    output logic text_ready_o,
    input logic [127:0] text_data_i,
    output logic text_last_o,

    output logic result_valid_o,
    input logic result_ready_i,
    output logic [127:0] result_data_o,
    output logic result_is_tag_o,
    output logic result_last_o,

    output logic core_in_valid_o,
    input logic core_in_ready_i,
    output logic [127:0] core_data_o,
    input logic core_out_valid_i,
    output logic core_out_ready_o,
    input logic [127:0] core_data_i
);

  logic feeding, feeding_tag, feeding_first, fed, has_room;
  logic [127:0] feeding_offset, input_mask;
  unit_pkg::count_t feeding_blocks;

  unit_fifo #(
      .Width(140),
      .Depth(2),
      .FallThrough(1'b1)
  ) u_waiting (
      .clk_i,
      .rst_ni,
      .push_valid_i(pass_valid_i),
      .push_ready_o(pass_ready_o),
      .push_data_i({pass_offset_i, pass_blocks_i}),
      .pop_valid_o(feeding),
      .pop_ready_i(fed && text_last_o),
      .pop_data_o({feeding_offset, feeding_blocks})
  );

  ocb_masks #(
      .MasksTag(MasksTag)
  ) u_input_masks (
      .clk_i,
      .rst_ni,
      .l_i,
      .offset_i(feeding_offset),
      .blocks_i(feeding_blocks),
      .advance_i(fed),
      .mask_o(input_mask),
      .at_tag_o(feeding_tag),
      .first_o(feeding_first),
      .last_o(text_last_o)
  );

  assign core_in_valid_o = feeding && (has_room || !feeding_first) && (feeding_tag || text_valid_i);
  assign core_data_o = input_mask ^ (feeding_tag ? '0 : text_data_i);
  assign fed = core_in_valid_o && core_in_ready_i;
  assign text_ready_o = fed && !feeding_tag;

  logic draining, drained, unused_first;
  logic [127:0] draining_offset, output_mask;
  unit_pkg::count_t draining_blocks;

  unit_fifo #(
      .Width(140),
      .Depth(PassesInCore)
  ) u_in_core (
      .clk_i,
      .rst_ni,
      .push_valid_i(fed && feeding_first),
      .push_ready_o(has_room),
      .push_data_i({feeding_offset, feeding_blocks}),
      .pop_valid_o(draining),
      .pop_ready_i(drained && result_last_o),
      .pop_data_o({draining_offset, draining_blocks})
  );

  ocb_masks #(
      .MasksTag(MasksTag)
  ) u_output_masks (
      .clk_i,
      .rst_ni,
      .l_i,
      .offset_i(draining_offset),
      .blocks_i(draining_blocks),
      .advance_i(drained),
      .mask_o(output_mask),
      .at_tag_o(result_is_tag_o),
      .first_o(unused_first),
      .last_o(result_last_o)
  );

  assign result_valid_o = draining && core_out_valid_i;
  assign result_data_o = core_data_i ^ output_mask;
  assign drained = result_valid_o && result_ready_i;
  assign core_out_ready_o = !result_valid_o || result_ready_i;

endmodule
