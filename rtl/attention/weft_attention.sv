// All that attention adds around the array: scores go from the drain through softmax and back into
// the array as probabilities, and the sums of those join the running numerators. Its clock stops
// during other jobs.
module weft_attention
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes
) (
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic               test_enable_i,
    input  descriptor_t        job_i,
    input  attention_request_t request_i,
    output attention_reply_t   reply_o,

    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for other units
    input  fill_t           fill_i,
    input  logic [8*ShortLineBytes-1:0] fill_data_i,
    input  loads_t          loads_i,
    output logic            take_mask_o,
    input  drain_t          drain_i,
    input  sum_t [Rows-1:0] sums_i,

    input  issue_t                    issue_i,
    input  operands_t                 take_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                      holds_keys_o,  // see weft_pair_mask
    output lanes_t [Rows-1:0]         allowed_o,
    output logic                      has_probabilities_o,
    input  logic [Rows-1:0]           read_probabilities_i,
    output probabilities_t [Rows-1:0] probabilities_o,

    output scratch_t         score_port_o,
    input  word_t [Rows-1:0] score_words_i,
    output word_t [Rows-1:0] score_words_o,

    output traffic_t traffic_o
);
  localparam int Slots = score_slots(Rows, BufferBytes);

  logic clk_attention, fills_scores, fills_mask, release_scores, strip_done;
  logic block_ready, score_slot_free, has_reciprocals;
  reciprocal_t [Rows-1:0] reciprocals;
  word_t fill_data;
  logic [8*ShortLineBytes-1:0] even_line_q;
  lanes_t mask_live;
  lanes_t [Rows-1:0] masks, array_masks, weighed;
  logic [MaxSide-1:0] score_write_rows;
  logic [7:0] score_read_word, score_write_word;
  logic [7:0] reads, writes;  // of words
  logic [5:0] fill_word;
  logic [4:0] scores_filled, scores_released, score_reads, score_writes, probability_writes;
  logic [4:0] probability_reads;
  logic [2:0] strip, array_strip;

  // A word of scores is two lines.
  assign fill_word = fill_i.line[6:1];
  assign fill_data = {fill_data_i, fill_i.line[0] ? even_line_q : fill_data_i};
  assign fills_scores = fill_i.write && fill_i.target == TargetScores;
  assign fills_mask = fill_i.write && fill_i.target == TargetMask;

  always_ff @(posedge clk_attention) if (fills_scores) even_line_q <= fill_data_i;

  assign reply_o = '{
          ready: block_ready,
          score_slot_free: score_slot_free,
          has_reciprocals: has_reciprocals,
          mask_loaded: fill_i.last && fills_mask,
          mask_live: mask_live,
          reciprocals: $bits(reply_o.reciprocals)'(reciprocals)
      };
  assign score_port_o = {
    first_rows(score_reads), score_read_word, score_write_rows, score_write_word
  };
  assign probability_reads = 5'($countones(read_probabilities_i));
  assign reads = 8'(score_reads) + 8'd2 * probability_reads;
  assign writes = 8'(score_writes) + 8'd2 * probability_writes;
  assign traffic_o = buffer_traffic({reads, 5'd0}, {writes, 5'd0});

  weft_clock_gate u_attention_gate (
      .clk_i,
      .enable_i(clear_i || job_i.op == OpAttention),
      .test_enable_i,
      .clk_o(clk_attention)
  );

  weft_mask_buffer #(Rows) u_masks (
      .clk_i(clk_attention),
      .clear_i,
      .read_half_i(loads_i.read_half[BufferMask]),
      .one_query_i(job_i.mask_has_one_query),
      .fill_i(fills_mask),
      .fill_line_i(fill_i.line[4:0]),
      .fill_data_i,
      .filled_i(fill_i.last && fills_mask),
      .live_o(mask_live),
      .strip_i(strip),
      .masks_o(masks),
      .array_strip_i(array_strip),
      .array_masks_o(array_masks)
  );

  weft_pair_mask #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_pair_mask (
      .clk_i(clk_attention),
      .block_valid_i(request_i.valid),
      .block_ready_i(block_ready),
      .block_i(request_i.block),
      .take_keys_i(take_i.weights),
      .strip_o(array_strip),
      .masks_i(array_masks),
      .weighed_i(weighed),
      .*
  );

  weft_score_ring #(
      .Rows(Rows),
      .Slots(Slots)
  ) u_scores (
      .clk_i(clk_attention),
      .clear_i,
      .free_o(score_slot_free),
      .drain_i,
      .sums_i,
      .claim_i(loads_i.claim[BufferScores]),
      .fill_i(fills_scores),
      .fill_word_i(fill_word),
      .fill_data_i(fill_data),
      .filled_i(fill_i.last && fills_scores),
      .filled_o(scores_filled),
      .released_o(scores_released),
      .release_i(release_scores),
      .write_rows_o(score_write_rows),
      .write_word_o(score_write_word),
      .words_o(score_words_o),
      .drain_writes_o(score_writes)
  );

  weft_softmax #(
      .Rows(Rows),
      .Slots(Slots)
  ) u_softmax (
      .clk_i(clk_attention),
      .block_valid_i(request_i.valid),
      .block_ready_o(block_ready),
      .block_i(request_i.block),
      .mask_loaded_i(loads_i.loaded[BufferMask]),
      .strip_o(strip),
      .masks_i(masks),
      .scores_filled_i(scores_filled),
      .scores_released_i(scores_released),
      .release_scores_o(release_scores),
      .score_reads_o(score_reads),
      .score_word_o(score_read_word),
      .scores_i(score_words_i),
      .take_probabilities_i(take_i.probabilities),
      .probability_writes_o(probability_writes),
      .weighed_o(weighed),
      .has_rules_o(has_reciprocals),
      .rules_o(reciprocals),
      .release_rules_i(strip_done),
      .*
  );

  // The storer has then used a strip's rules for the last time.
  weft_delay #(logic, WriteBackCycles) u_strip_done (
      .clk_i(clk_attention),
      .clear_i,
      .data_i(drain_i.step && drain_i.tag.last && drain_i.kind != DrainScores),
      .data_o(strip_done)
  );
endmodule
