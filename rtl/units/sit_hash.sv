// SIT's inner products: the sum over a job's old words, if it has them all, and over its new ones.
// The word stream gives a word of the message below its word of the hash key.
module sit_hash #(
    // The new words are differences, so their sum goes on from the old.
    parameter bit Incremental = 1'b0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_old_words_i,
    input unit_pkg::count_t job_new_words_i,

    input logic word_in_valid_i,
    output logic word_in_ready_o,
    input logic [127:0] word_in_data_i,
    output logic sum_valid_o,
    input logic sum_ready_i,
    output logic [63:0] sum_data_o,

    output logic helper_in_valid_o,
    input logic helper_in_ready_i,
    output logic [63:0] helper_key_o,
    output logic [63:0] helper_data_o,
    input logic helper_out_valid_i,
    output logic helper_out_ready_o,
    input logic [63:0] helper_data_i
);

  unit_pkg::count_t word_q;
  logic old_done_q, at_new, at_last, continues, has_room;

  assign at_new = old_done_q || !job_operation_i.has_old || job_operation_i.partial;
  assign at_last = word_q == (at_new ? job_new_words_i : job_old_words_i) - 1'b1;
  assign continues = !at_new && job_operation_i.has_new;
  assign helper_in_valid_o = job_valid_i && word_in_valid_i && has_room;
  assign {helper_key_o, helper_data_o} = word_in_data_i;
  assign word_in_ready_o = helper_in_valid_o && helper_in_ready_i;
  assign job_ready_o = word_in_ready_o && at_last && !continues;

  always_ff @(posedge clk_i) begin
    if (word_in_ready_o) word_q <= at_last ? '0 : word_q + 1'b1;
    if (word_in_ready_o && at_last) old_done_q <= continues;
    if (!rst_ni) {word_q, old_done_q} <= '0;
  end

  logic product_known, product_taken, ends_sum, keeps_sum, can_keep;
  logic [63:0] sum_q;

  unit_fifo #(
      .Width(2),
      .Depth(4)
  ) u_products (
      .clk_i,
      .rst_ni,
      .push_valid_i(word_in_ready_o),
      .push_ready_o(has_room),
      .push_data_i({at_last, Incremental && continues}),
      .pop_valid_o(product_known),
      .pop_ready_i(product_taken),
      .pop_data_o({ends_sum, keeps_sum})
  );

  unit_fifo #(
      .Width(64),
      .Depth(6),
      .FallThrough(1'b1)
  ) u_sums (
      .clk_i,
      .rst_ni,
      .push_valid_i(product_taken && ends_sum),
      .push_ready_o(can_keep),
      .push_data_i(sum_q ^ helper_data_i),
      .pop_valid_o(sum_valid_o),
      .pop_ready_i(sum_ready_i),
      .pop_data_o(sum_data_o)
  );

  assign helper_out_ready_o = !ends_sum || can_keep;
  assign product_taken = product_known && helper_out_valid_i && helper_out_ready_o;

  always_ff @(posedge clk_i) begin
    if (product_taken) sum_q <= ends_sum && !keeps_sum ? '0 : sum_q ^ helper_data_i;
    if (!rst_ni) sum_q <= '0;
  end

endmodule
