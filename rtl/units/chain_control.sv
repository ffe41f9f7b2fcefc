// The handshakes and counters of a unit whose state is the result that waits in its core. The unit
// says what its present step needs, and the step is made in the first cycle that has it all.
//
// A core that gives up a result must take an input in the same cycle. Its ready signal then depends
// on ours, and so is heeded only for the first call of a pass.
module chain_control (
    input logic clk_i,
    input logic rst_ni,

    input logic holds_i,        // The step uses the core's result.
    input logic frees_i,        // It is the last to do so.
    input logic issues_i,
    input logic reads_i,
    input logic gives_block_i,
    input logic gives_tag_i,
    input logic counts_i,       // It ends a block.
    input logic ends_pass_i,
    input logic in_associated_i,
    output logic moves_o,
    output logic seals_o,       // The pass is over the new message.
    output logic at_last_o,     // The block is the last of the associated data, or of the message.

    input logic job_valid_i,
    output logic job_ready_o,
    input unit_pkg::operation_t job_operation_i,
    input unit_pkg::count_t job_blocks_i,
    input unit_pkg::count_t job_count_i,

    input  logic word_in_valid_i,
    output logic word_in_ready_o,
    output logic plain_out_valid_o,
    input  logic plain_out_ready_i,
    output logic stored_out_valid_o,
    input  logic stored_out_ready_i,
    output logic old_tag_valid_o,
    input  logic old_tag_ready_i,
    output logic new_tag_valid_o,
    input  logic new_tag_ready_i,

    output logic cipher_in_valid_o,
    input  logic cipher_in_ready_i,
    input  logic cipher_out_valid_i,
    output logic cipher_out_ready_o
);

  unit_pkg::count_t block_q;
  logic old_done_q, offered, unblocked;

  assign seals_o = old_done_q || !job_operation_i.has_old;
  assign at_last_o = block_q == (in_associated_i ? job_count_i : job_blocks_i);

  assign offered = job_valid_i && (!holds_i || cipher_out_valid_i) && (!reads_i || word_in_valid_i);
  assign plain_out_valid_o = offered && gives_block_i && !seals_o;
  assign stored_out_valid_o = offered && gives_block_i && seals_o;
  assign old_tag_valid_o = offered && gives_tag_i && !seals_o;
  assign new_tag_valid_o = offered && gives_tag_i && seals_o;
  assign unblocked = offered
      && (!gives_block_i || (seals_o ? stored_out_ready_i : plain_out_ready_i))
      && (!gives_tag_i || (seals_o ? new_tag_ready_i : old_tag_ready_i));

  assign cipher_in_valid_o = unblocked && issues_i;
  assign cipher_out_ready_o = unblocked && frees_i;
  assign moves_o = unblocked && (holds_i || !issues_i || cipher_in_ready_i);
  assign word_in_ready_o = moves_o && reads_i;
  assign job_ready_o = moves_o && ends_pass_i && (seals_o || !job_operation_i.has_new);

  always_ff @(posedge clk_i) begin
    if (moves_o && counts_i) block_q <= at_last_o ? 12'd1 : block_q + 1'b1;
    if (moves_o && ends_pass_i) old_done_q <= !job_ready_o;
    if (!rst_ni) {old_done_q, block_q} <= 13'd1;
  end

  logic unused;
  assign unused = job_operation_i.partial;

endmodule
