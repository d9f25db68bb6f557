// All that attention adds around the array: scores go from the drain through softmax and back into
// the array as probabilities. Its clock stops during other jobs.
module weft_attention
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    localparam int Rams = lent_rams(Rows)
) (
    input  logic               clk_i,
    input  logic               clear_i,
    input  logic               test_enable_i,
    input  descriptor_t        job_i,
    input  attention_request_t request_i,
    output attention_reply_t   reply_o,

    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for other units
    input  fill_t                       fill_i,
    input  logic [8*ShortLineBytes-1:0] fill_data_i,
    input  loads_t                      loads_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                        take_mask_o,
    input  drain_t                      drain_i,
    input  sum_t [Rows-1:0]             sums_i,

    // See weft_pair_mask.
    input  logic                         wants_values_i,
    output logic                         holds_keys_o,
    input  logic                         take_weights_i,
    input  logic                         tile_ends_i,
    output logic [Rows-1:0][Columns-1:0] allowed_o,

    // A strip's probabilities, and the keys that its queries may see. They stay until the take.
    output logic                      has_probabilities_o,
    input  logic                      take_probabilities_i,
    output probabilities_t [Rows-1:0] probabilities_o,
    output lanes_t [Rows-1:0]         weighed_o,

    output lent_t [Rams-1:0]      lent_o,
    input  logic [Rams-1:0][63:0] lent_words_i,  // one cycle after a read

    output traffic_t traffic_o
);
  localparam int Slots = score_slots(Rows, BufferBytes);

  logic clk_attention, fills_scores, fills_mask, release_scores, strip_done, written_set;
  logic block_ready, score_slot_free, has_reciprocals;
  reciprocal_t [Rows-1:0] reciprocals;
  lanes_t mask_live, mask;
  lanes_t [Rows-1:0] masks;
  line_access_t write_line, read_line;
  pairs_access_t write_pairs;
  state_access_t state_access;
  score_t [LineKeys-1:0] line_to_store, line_stored;
  score_t [Rows-1:0][1:0] pairs;
  query_state_t state_to_store, state_stored;
  logic [6:0] query;
  logic [4:0] scores_filled, scores_released, reads, writes;  // of words
  logic [2:0] strip;

  assign fills_scores = fill_i.target == TargetScores;
  assign fills_mask = fill_i.target == TargetMask;
  assign reply_o = '{
          ready: block_ready,
          score_slot_free: score_slot_free,
          has_reciprocals: has_reciprocals,
          mask_loaded: fill_i.last && fills_mask,
          mask_live: mask_live,
          reciprocals: $bits(reply_o.reciprocals)'(reciprocals)
      };
  assign reads = 5'({read_line.valid, state_access.valid && !state_access.write});
  assign writes = write_pairs.rows + 5'(state_access.write);
  assign traffic_o = buffer_traffic(amount_t'({reads, 3'd0}), amount_t'({writes, 3'd0}));

  weft_clock_gate u_attention_gate (
      .clk_i,
      .enable_i(clear_i || job_i.op == OpAttention),
      .test_enable_i,
      .clk_o(clk_attention)
  );

  weft_mask_buffer #(Rows) u_masks (
      .clk_i(clk_attention),
      .take_i(take_mask_o),
      .fill_i(fill_i.write && fills_mask),
      .fill_line_i(fill_i.line[6:0]),
      .filled_i(fill_i.last && fills_mask),
      .live_o(mask_live),
      .query_i(query),
      .mask_o(mask),
      .strip_i(strip),
      .masks_o(masks),
      .*
  );

  weft_pair_mask #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_pair_mask (
      .clk_i(clk_attention),
      .block_valid_i(request_i.valid),
      .block_ready_i(block_ready),
      .block_i(request_i.block),
      .strip_o(strip),
      .masks_i(masks),
      .*
  );

  weft_score_ring #(
      .Rows(Rows),
      .Slots(Slots)
  ) u_ring (
      .clk_i(clk_attention),
      .free_o(score_slot_free),
      .claim_i(loads_i.claim[BufferScores]),
      .fill_i(fill_i.write && fills_scores),
      .fill_line_i(fill_i.line[6:0]),
      .filled_i(fill_i.last && fills_scores),
      .filled_o(scores_filled),
      .released_o(scores_released),
      .release_i(release_scores),
      .written_set_i(written_set),
      .write_line_o(write_line),
      .line_o(line_to_store),
      .write_pairs_o(write_pairs),
      .pairs_o(pairs),
      .*
  );

  weft_score_rams #(
      .Rows(Rows),
      .Slots(Slots)
  ) u_rams (
      .clk_i(clk_attention),
      .written_set_o(written_set),
      .write_line_i(write_line),
      .line_i(line_to_store),
      .write_pairs_i(write_pairs),
      .pairs_i(pairs),
      .read_line_i(read_line),
      .line_o(line_stored),
      .state_access_i(state_access),
      .state_i(state_to_store),
      .state_o(state_stored),
      .*
  );

  weft_softmax #(Rows) u_softmax (
      .clk_i(clk_attention),
      .block_valid_i(request_i.valid),
      .block_ready_o(block_ready),
      .block_i(request_i.block),
      .mask_loaded_i(loads_i.loaded[BufferMask]),
      .query_o(query),
      .mask_i(mask),
      .scores_filled_i(scores_filled),
      .scores_released_i(scores_released),
      .release_scores_o(release_scores),
      .written_set_i(written_set),
      .read_line_o(read_line),
      .scores_i(line_stored),
      .state_access_o(state_access),
      .state_o(state_to_store),
      .state_i(state_stored),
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
