// Runs one job for each strip of a block. A job takes its queries in turn, eight cycles each,
// through one pipeline. It starts when its scores are there and, if the array and the drain will
// need its probabilities and its rules, places for those are free.
`include "pkg/weft_checks.svh"
module weft_softmax
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8
) (
    input  logic           clk_i,
    input  logic           clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input  descriptor_t    job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic           block_valid_i,
    output logic           block_ready_o,
    input  softmax_block_t block_i,

    input  logic       mask_loaded_i,
    output logic       take_mask_o,
    output logic [6:0] query_o,  // within the block of queries
    input  lanes_t     mask_i,  // of that query

    input  logic [4:0] scores_filled_i,
    input  logic [4:0] scores_released_i,
    output logic       release_scores_o,

    // See weft_score_rams.
    input  logic                  written_set_i,
    output line_access_t          read_line_o,
    input  score_t [LineKeys-1:0] scores_i,
    output state_access_t         state_access_o,
    output query_state_t          state_o,
    input  query_state_t          state_i,

    output logic                      has_probabilities_o,
    input  logic                      take_probabilities_i,
    output probabilities_t [Rows-1:0] probabilities_o,
    output lanes_t [Rows-1:0]         weighed_o,  // the keys that each query may see

    output logic                   has_rules_o,
    output reciprocal_t [Rows-1:0] rules_o,
    input  logic                   release_rules_i
);
  // The steps of a job in which its first query comes to each stage.
  localparam logic [7:0] StepMask = 0;
  localparam logic [7:0] StepRead = 1;  // and the next seven
  localparam logic [7:0] StepReadState = 6;
  localparam logic [7:0] StepWeights = 14;  // and the next seven
  localparam logic [7:0] StepRule = 23;
  localparam int PlaceBits = $clog2(FactorStrips);

  turn_t masking, reading, recalling, weighing, ruling;
  query_state_t state_q;
  rule_t rule;
  reciprocal_t reciprocal;
  whole_t tile_maximum;
  lanes_t allowed, allowed_q;
  logic [LineKeys-1:0][15:0] weights;
  logic [LineKeys-1:0] line_keys, line_keys_q;
  logic [22:0] denominator;
  logic [15:0] kept;
  logic [7:0] first_query_q, queries_left, step_q;
  logic [6:0] position, position_q, keeping_q;
  logic [4:0] slot, next_slot_q, rows;
  logic [3:0] slot_q;
  logic [PlaceBits:0] rules_made_q, rules_released_q;
  logic [2:0] strip, strip_q, beat, weighed_line;
  logic needs_scores, weighs, makes_rule, is_fresh, is_loaded, odd_lines, flipped_q;
  logic start, busy, finish, masks, recalls, rules, keeps_q;

  function automatic turn_t turn_at(input logic [7:0] first_step);
    logic [7:0] since;
    since = step_q - first_step;
    turn_at = {since[7:3] < rows, since[6:0]};
  endfunction

  // The loader's lines go to the two sets in turn. Where a query's first went to the second, each
  // two of its lines have changed places.
  function automatic logic [2:0] line_of(input logic odd_row, input logic [2:0] cycle);
    line_of = cycle ^ 3'(is_loaded && (flipped_q ^ (odd_lines && odd_row)));
  endfunction

  assign needs_scores = block_i.op <= SoftmaxWeigh;
  assign weighs = block_i.op == SoftmaxOnline || block_i.op == SoftmaxWeigh;
  assign makes_rule = weighs || block_i.op == SoftmaxReciprocal;
  assign is_fresh = block_i.first && block_i.op != SoftmaxSum && block_i.op != SoftmaxWeigh;
  assign is_loaded = job_i.spill_scores && (block_i.op == SoftmaxSum || block_i.op == SoftmaxWeigh);
  assign odd_lines = 1'((block_i.keys + 6'd3) >> 2);
  assign queries_left = block_i.queries - first_query_q;
  assign rows = queries_left < 8'(Rows) ? queries_left[4:0] : 5'(Rows);
  assign strip = block_i.first_strip + strip_q;

  // A pass begins with the oldest scores that are kept.
  assign slot = block_i.first && first_query_q == '0 ? scores_released_i : next_slot_q;
  assign busy = step_q != '0;
  assign start = block_valid_i && block_i.op != SoftmaxAwaitMask && !busy && !written_set_i
      && (!needs_scores || slot != scores_filled_i) && !(weighs && has_probabilities_o)
      && (!makes_rule || rules_made_q - rules_released_q != (PlaceBits + 1)'(FactorStrips));
  assign finish = rules && 5'(ruling.row) + 5'd1 == rows;
  assign block_ready_o = block_valid_i
      && (block_i.op == SoftmaxAwaitMask ? mask_loaded_i : finish && queries_left <= 8'(Rows));
  assign take_mask_o = block_ready_o && block_i.takes_mask;
  assign release_scores_o = finish && needs_scores && block_i.releases;
  assign has_rules_o = rules_made_q != rules_released_q;

  assign masking = turn_at(StepMask);
  assign reading = turn_at(StepRead);
  assign recalling = turn_at(StepReadState);
  assign weighing = turn_at(StepWeights);
  assign ruling = turn_at(StepRule);
  assign weighed_line = line_of(weighing.row[0], weighing.cycle);
  assign beat = reading.cycle;
  assign masks = (start || busy) && needs_scores && masking.valid && masking.cycle == '0;
  assign recalls = busy && recalling.valid && recalling.cycle == '0 && !is_fresh;
  assign rules = busy && ruling.valid && ruling.cycle == '0;

  assign query_o = 7'(strip) * 7'(Rows) + 7'(masking.row);
  assign position = query_o == '0 ? '0 : position_q;
  assign allowed = lanes_below(18'(block_i.keys))
      & (job_i.mask == MaskTensor ? mask_i : causal_keys(block_i.causal, 9'(position)));
  assign line_keys = busy && needs_scores && reading.valid
      ? allowed_q[LineKeys*line_of(reading.row[0], reading.cycle)+:LineKeys] : '0;
  assign read_line_o = '{line_keys != '0, slot_q, reading.row, reading.cycle};
  assign state_access_o = {
    recalls || keeps_q, keeps_q, keeps_q ? keeping_q : {strip, recalling.row}
  };

  always_ff @(posedge clk_i) begin
    line_keys_q <= clear_i ? '0 : line_keys;
    keeps_q <= !clear_i && rules && needs_scores && block_i.op != SoftmaxWeigh;
    if (rules) keeping_q <= {strip, ruling.row};
    if (busy && recalling.cycle == 3'd1) state_q <= is_fresh ? '{NoMaximum, '0, '0} : state_i;
    if (masks) begin
      allowed_q <= allowed;
      position_q <= job_i.block_heads > 8'd1 && position + 1'b1 == job_i.queries[6:0] ? '0
          : position + 1'b1;
    end

    if (clear_i) begin
      step_q <= '0;
      first_query_q <= '0;
      strip_q <= '0;
      next_slot_q <= '0;
      flipped_q <= 1'b0;
      rules_made_q <= '0;
      rules_released_q <= '0;
      has_probabilities_o <= 1'b0;
    end else begin
      if (take_probabilities_i) has_probabilities_o <= 1'b0;
      if (release_rules_i) rules_released_q <= rules_released_q + 1'b1;
      if (finish) begin
        step_q <= '0;
        first_query_q <= block_ready_o ? '0 : first_query_q + 8'(Rows);
        strip_q <= block_ready_o ? '0 : strip_q + 1'b1;
        if (is_loaded && odd_lines && rows[0]) flipped_q <= !flipped_q;
        if (makes_rule) rules_made_q <= rules_made_q + 1'b1;
        if (weighs) has_probabilities_o <= 1'b1;
      end else if (start || busy) begin
        step_q <= step_q + 1'b1;
      end
      if (start && needs_scores) begin
        slot_q <= slot[3:0];
        next_slot_q <= slot + 1'b1;
      end
    end
  end

  for (genvar row = 0; row < Rows; row++) begin : g_row
    reciprocal_t rules_q[FactorStrips];

    assign rules_o[row] = rules_q[rules_released_q[PlaceBits-1:0]];

    always_ff @(posedge clk_i) begin
      if (masks && weighs && masking.row == 4'(row)) weighed_o[row] <= allowed;
      if (busy && weighs && weighing.valid && weighing.row == 4'(row)) begin
        for (int line = 0; line < TileLines; line++) begin
          if (weighed_line == 3'(line)) probabilities_o[row][LineKeys*line+:LineKeys] <= weights;
        end
      end
      if (rules && makes_rule && ruling.row == 4'(row)) begin
        rules_q[rules_made_q[PlaceBits-1:0]] <= weighs ? rule : reciprocal;
      end
    end
  end

  weft_tile_weights u_weights (
      .multiplier_i(job_i.logit_multiplier),
      .shift_i(job_i.logit_shift),
      .busy_i(busy && needs_scores),
      .line_i(beat - 1'b1),
      .allowed_i(line_keys_q),
      .maximum_o(tile_maximum),
      .kept_i(kept),
      .weights_o(weights),
      .*
  );

  weft_denominator u_denominator (
      .clk_i,
      .cutoff_i(job_i.cutoff),
      .op_i(block_i.op),
      .first_i(block_i.first),
      .busy_i(busy),
      .beat_i(beat),
      .state_i(state_q),
      .tile_maximum_i(tile_maximum),
      .denominator_o(denominator),
      .kept_o(kept),
      .weights_i(weights),
      .rule_o(rule),
      .state_o
  );

  weft_reciprocal u_reciprocal (
      .clk_i,
      .gain_fraction_i(job_i.gain_fraction),
      .busy_i(busy && !needs_scores),
      .start_i(beat == 3'd4),
      .first_denominator_i(state_q.denominator),
      .denominator_i(denominator),
      .reciprocal_o(reciprocal)
  );

  `WEFT_ASSERT(!(recalls && keeps_q), "a state is read while one is written")
  `WEFT_STAGES(SoftmaxQueryCycles, TileLines)
  `WEFT_STAGES(SoftmaxProbabilityCycles, int'(StepWeights) + TileLines - 1)
  `WEFT_STAGES(SoftmaxTailCycles, int'(StepRule) - TileLines)
endmodule
