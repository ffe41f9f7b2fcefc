// One of our AES cores with one thing changed, for tests of the checks and of co-simulation.
module altered_aes #(
    parameter string Change = "",
    parameter bit Pipelined = 1'b1,
    parameter int Shares = 1
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  logic [256*Shares-1:0] key_i,
    input  logic [          63:0] tweak_i,
    input  logic                  decrypt_i,
    input  logic [128*Shares-1:0] data_i,
    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output logic [128*Shares-1:0] data_o
);
  logic [255:0] key;
  logic [127:0] data, result, outgoing, taken_q, late_change_q, extra_q, mask_q;
  logic ready, valid, taking, reset_n, extra_valid_q, took_q;
  logic started_q = 1'b0;
  int answers_q;

  always_comb begin
    {key, data} = '0;
    for (int i = 0; i < Shares; i++) {key, data} ^= {key_i[256*i+:256], data_i[128*i+:128]};
  end

  logic [1:0] readies, valids;
  logic [127:0] results[2];
  for (genvar decrypt = 0; decrypt < 2; decrypt++) begin : gen_direction
    `define PORTS .rst_ni(reset_n), .key_i(key), .data_i(data), .out_ready_i(taking), \
        .in_valid_i(in_valid_i && in_ready_o && decrypt_i == decrypt), \
        .in_ready_o(readies[decrypt]), .out_valid_o(valids[decrypt]), .data_o(results[decrypt]), .*
    if (decrypt && Change != "two-shares") begin : gen_absent
      assign {readies[decrypt], valids[decrypt], results[decrypt]} = {2'b10, 128'b0};
    end else if (Pipelined) begin : gen_pipelined
      aes_pipelined #(.Decrypt(decrypt)) u_core (`PORTS);
    end else begin : gen_round
      aes_round #(.Decrypt(decrypt)) u_core (`PORTS);
    end
  end
  assign {ready, valid, result} = {&readies, |valids, results[valids[1]]};

  assign reset_n = rst_ni || (Change == "keeps-jobs" && started_q);
  assign in_ready_o = ready && Change != "never-ready";
  assign taking = out_ready_i || Change == "drops-results" ||
      (Change == "extra-stage" && !extra_valid_q);
  assign data_o = Shares == 2 ? {mask_q, outgoing ^ mask_q} : outgoing;

  always_comb begin
    {out_valid_o, outgoing} = Change == "extra-stage" ? {extra_valid_q, extra_q} : {valid, result};
    if (Change == "wrong-answer" && result[5:0] == 6'h15) outgoing ^= {2{64'h1}};
    if (Change == "reads-late") outgoing ^= late_change_q;
    if (Change == "silent" || (Change == "tiring" && answers_q == 300)) out_valid_o = 1'b0;
  end

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    {took_q, taken_q} <= {in_valid_i && in_ready_o, data};
    if (took_q && !in_valid_i) late_change_q <= data ^ taken_q;
    if (taking) {extra_valid_q, extra_q, mask_q} <= {valid, result, ~result << 1};
    if (out_valid_o && out_ready_i) answers_q <= answers_q + 1;
    if (Change == "fatal" && rst_ni && answers_q == 100) $fatal(1, "enough");
    if (!rst_ni) {extra_valid_q, answers_q} <= '0;
  end
endmodule
