// Cuts attention into blocks. A block of queries is part of a head, or several whole heads. For
// each, each pass goes through the tiles of 32 keys that the mask leaves alive, and a last block
// divides. It takes one step every four cycles at most.
`include "pkg/weft_checks.svh"
module weft_attention_walker
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8
) (
    input  logic        clk_i,
    input  logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input  descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic        valid_o,
    input  logic        ready_i,
    output block_t      block_o,
    output logic        take_summary_o,  // which frees the mask buffer

    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for other units
    input attention_reply_t attention_i,
    input write_status_t    write_status_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  typedef enum logic [3:0] {
    BeginPass, NextTile, LoadSummary, AwaitSummary, ExpectMask, LoadMask, MultiplyKeys, Replay,
    MultiplyValues, Fence, Divide, Finished
  } step_e;

  step_e step_q, tile_work;
  softmax_op_e pass_q;
  logic [2:0] strip_q;
  logic [1:0] settling_q;
  logic [23:0] key_head_q, member_q, query_q;
  logic [31:0] query_row_q, key_row_q, value_row_q;  // counted over all heads
  logic [23:0] mask_heads_q;  // that have used the present mask
  logic [31:0] mask_offset_q, next_mask;
  logic [19:0] tile_q;
  logic [6:0] strip_query_q;
  logic [7:0] unsent_q;
  logic [2:0] unloaded_q;  // masks and summaries
  logic [15:0] summaries_q;  // loaded in this pass; the last is in `live_q`
  logic [31:0] live_q;
  logic first_q, new_queries_q, spills, acts, loads_mask, own_masks, last_replay;
  logic keeps_mask, loads_mask_late;

  // These follow the registers above within two cycles. `replayed_q` takes three for a new block of
  // queries, whose first step does not use it.
  logic [7:0] heads_q, positions_q, queries_q, replayed_q;  // positions: queries of each head
  logic [31:0] tile_row_q;  // of K or of V
  logic [5:0] keys_q, dead_tiles_q;
  logic [19:0] first_tile_q, end_tile_q;
  logic signed [25:0] seen_q;  // keys that the block's first query sees under a causal mask
  logic last_queries_q, last_member_q, last_head_q, past_end_q;

  // One multiplier gives each step one product. Only a mask's row has more than nine bits, and
  // takes all three cycles.
  logic [31:0] multiplicand, product;
  logic [22:0] upper_product_q;
  logic [26:0] mask_row;
  logic [8:0] digit;
  logic [31:0] kept_q;  // from NextTile: where the tile's scores lie, or at the end the next mask

  assign valid_o = block_o.queues != '0;
  assign spills = job_i.three_passes && job_i.spill_scores;
  assign next_mask = mask_offset_q + kept_q;
  assign own_masks = job_i.heads_per_mask == 24'd1;
  assign loads_mask = step_q == LoadSummary || step_q == LoadMask;
  assign tile_work = pass_q <= SoftmaxMaximum ? MultiplyKeys
      : pass_q == SoftmaxSum ? Replay : MultiplyValues;
  // A mask that fills its buffer stays until its tile's last job ends. The next would hold K up.
  assign keeps_mask = job_i.mask == MaskTensor && !mask_has_halves(job_i, Rows);
  assign loads_mask_late = keeps_mask && pass_q <= SoftmaxMaximum;
  assign last_replay = 8'(strip_query_q) + replayed_q == queries_q;
  assign mask_row = 27'(20'(step_q == LoadSummary ? end_tile_q + (tile_q >> 5) : tile_q));
  assign product = {upper_product_q, 9'd0} + multiplicand * 32'(digit);

  always_comb begin
    case (step_q)
      BeginPass, Divide: begin
        multiplicand = query_row_q;
        digit = step_q == Divide ? job_i.value_size
            : 9'(stored_length(job_i.input_format, 24'(job_i.key_size)));
      end
      LoadSummary, LoadMask: begin
        multiplicand = job_i.mask_has_one_query ? 32'd1 : 32'(job_i.queries);
        digit = settling_q == 2'd3 ? mask_row[26:18]
            : settling_q[1] ? mask_row[17:9] : mask_row[8:0];
      end
      MultiplyKeys, MultiplyValues: begin
        multiplicand = tile_row_q;
        digit = step_q == MultiplyValues ? job_i.value_size
            : 9'(stored_length(job_i.weight_format, 24'(job_i.key_size)));
      end
      default: begin
        multiplicand = past_end_q ? job_i.mask_stride : 32'(tile_q);
        digit = !past_end_q ? 9'(job_i.block_queries) : own_masks ? 9'(heads_q) : 9'd1;
      end
    endcase
  end

  always_comb begin
    case (step_q)
      AwaitSummary: acts = unloaded_q == '0;
      Fence: acts = !spills || first_q || (unsent_q == '0 && write_status_i.quiet);
      Finished: acts = 1'b0;
      default: acts = !valid_o || ready_i;
    endcase
    acts = acts && settling_q == '0;
  end

  function automatic logic [19:0] tile_of(input logic signed [25:0] key);
    tile_of = key < 0 ? '0 : 20'(key >> 5);
  endfunction

  function automatic logic signed [7:0] near_tile(input logic signed [26:0] key);
    near_tile = key < -128 ? -8'sd128 : key > 32 ? 8'sd32 : 8'(key);
  endfunction

  always_ff @(posedge clk_i) begin
    if (clear_i || acts) upper_product_q <= '0;
    else if (loads_mask && settling_q[1]) upper_product_q <= product[22:0];

    if (!clear_i && settling_q[1]) begin : measure
      logic [23:0] heads_left, queries_left, keys_left;
      logic [7:0] strips_left;
      logic [32:0] ahead, dead;
      heads_left = job_i.heads_per_key_head - member_q;
      queries_left = job_i.queries - query_q;
      keys_left = job_i.keys - 24'({tile_q, 5'd0});
      strips_left = queries_q - 8'(strip_query_q);
      last_queries_q <= queries_left <= 24'(job_i.block_queries);
      positions_q <= queries_left <= 24'(job_i.block_queries)
          ? 8'(queries_left) : job_i.block_queries;
      heads_q <= heads_left < 24'(job_i.block_heads) ? 8'(heads_left) : job_i.block_heads;
      if (job_i.block_heads == '0) heads_q <= 8'd1;
      queries_q <= heads_q * positions_q;
      tile_row_q <= (step_q == MultiplyValues ? value_row_q : key_row_q) + 32'({tile_q, 5'd0});
      past_end_q <= tile_q >= end_tile_q;
      replayed_q <= spills && strips_left > 8'(Rows) ? 8'(Rows) : strips_left;
      keys_q <= keys_left < 24'd32 ? 6'(keys_left) : 6'd32;
      ahead = {1'b1, live_q} >> tile_q[4:0];
      dead = ~ahead & (ahead - 1'b1);
      dead_tiles_q <= 6'($countones(dead));
      last_member_q <= heads_left == 24'(heads_q);
      last_head_q <= key_head_q + 1'b1 == job_i.key_heads;
      seen_q <= 26'(query_q) + 26'(job_i.keys) - 26'(job_i.queries) + 26'd1;
      first_tile_q <= '0;
      end_tile_q <= tile_of(26'(job_i.keys) + 26'd31);
      if (job_i.mask == MaskCausal) begin
        if (job_i.window != '0) first_tile_q <= tile_of(seen_q - 26'(job_i.window));
        end_tile_q <= tile_of(seen_q + 26'(positions_q) + 26'd30);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || acts) begin
      block_o.queues <= '0;
    end else if (settling_q == 2'd1) begin : describe
      logic values;
      logic [8:0] head_size;
      logic [31:0] score_offset;
      logic signed [26:0] seen;
      values = step_q == MultiplyValues;
      head_size = values ? job_i.value_size : job_i.key_size;
      score_offset = (kept_q + 32'(strip_query_q)) << 7;
      seen = 27'(seen_q) - 27'({tile_q, 5'd0});
      if (step_q == NextTile) kept_q <= product;

      block_o.load <= '0;
      block_o.load.input_source <= step_q == BeginPass ? product : block_o.load.input_source;
      block_o.load.images <= 16'd1;
      block_o.load.lines <= 16'(queries_q);
      block_o.load.pixels <= 16'd1;
      block_o.load.input_channels <= 16'(job_i.key_size);
      block_o.load.weight_source <= product;
      block_o.load.filters <= values ? head_size : 9'(keys_q);
      block_o.load.filter_lines <= 16'd1;
      block_o.load.taps <= 16'd1;
      block_o.load.weight_channels <= values ? 16'(keys_q) : 16'(head_size);

      block_o.tile <= '0;
      block_o.tile.new_input <= new_queries_q;
      block_o.tile.new_weight <= 1'b1;
      block_o.tile.probabilities <= values;
      block_o.tile.closes <= 1'b1;
      block_o.tile.images <= 16'd1;
      block_o.tile.lines <= 16'(queries_q);
      block_o.tile.pixels <= 16'd1;
      block_o.tile.line_step <= job_i.input_pitch_1;
      block_o.tile.filters <= values ? head_size : 9'(keys_q);
      block_o.tile.group_filters <= values ? head_size : 9'(keys_q);
      block_o.tile.bounds.y_high <= values ? '0 : '1;
      block_o.tile.bounds.x_high <= 16'(head_size);
      block_o.tile.filter_lines <= 16'd1;
      block_o.tile.runs <= 16'd1;
      block_o.tile.run_length <= values ? 16'(keys_q) : 16'(head_size);

      block_o.drain <= '0;
      block_o.drain.pixels <= 16'(queries_q);
      block_o.drain.filters <= step_q == MultiplyKeys ? 9'(keys_q) : job_i.value_size;

      block_o.write <= '0;
      block_o.write.images <= 16'd1;
      block_o.write.lines <= 16'd1;
      block_o.write.pixels <= 16'(queries_q);

      block_o.softmax.op <= pass_q;
      block_o.softmax.first <= first_q;
      block_o.softmax.releases <= spills || pass_q == SoftmaxOnline || pass_q == SoftmaxWeigh;
      block_o.softmax.first_strip <= strip_q;
      block_o.softmax.queries <= step_q == Replay ? replayed_q : queries_q;
      block_o.softmax.keys <= keys_q;
      block_o.softmax.causal <= '{-8'sd128, 8'sd32};
      if (job_i.mask == MaskCausal) begin
        block_o.softmax.causal.bound <= near_tile(seen);
        if (job_i.window != '0) block_o.softmax.causal.first <= near_tile(seen - 27'(job_i.window));
      end
      block_o.softmax.takes_mask <= keeps_mask
          && (step_q == MultiplyKeys || (step_q == Replay && last_replay));

      case (step_q)
        ExpectMask: begin
          block_o.queues <= '{softmax: 1'b1, default: 1'b0};
          block_o.softmax.op <= SoftmaxAwaitMask;
        end
        LoadSummary, LoadMask: begin
          block_o.queues <=
              '{load: 1'b1, softmax: step_q == LoadMask && !loads_mask_late, default: 1'b0};
          block_o.load.targets <= 8'd1 << TargetMask;
          block_o.load.weight_source <=
              mask_offset_q + ((product + (job_i.mask_has_one_query ? '0 : 32'(query_q))) << 2);
          block_o.load.filters <= job_i.mask_has_one_query && !own_masks ? 9'd1 : 9'(heads_q);
          block_o.load.weight_channels <=
              job_i.mask_has_one_query ? 16'd4 : 16'({positions_q, 2'd0});
          block_o.softmax.op <= SoftmaxAwaitMask;
          block_o.softmax.takes_mask <= !keeps_mask;
        end
        MultiplyKeys: begin
          block_o.queues <= '{write: spills, default: 1'b1};
          block_o.load.targets <= {6'd0, 1'b1, new_queries_q};
          block_o.drain.kind <= DrainScores;
          block_o.drain.stores <= spills;
          block_o.write.scores <= 1'b1;
          block_o.write.address <= job_i.score_address + score_offset;
          block_o.write.bytes <= 10'({keys_q, 2'd0});
        end
        Replay: begin
          block_o.queues <= '{load: spills, softmax: 1'b1, default: 1'b0};
          block_o.load.targets <= 8'd1 << TargetScores;
          block_o.load.weight_source <= score_offset;
          block_o.load.filters <= 9'(replayed_q);
          block_o.load.weight_channels <= 16'({keys_q, 2'd0});
        end
        MultiplyValues: begin
          block_o.queues <= '{load: 1'b1, tile: 1'b1, drain: 1'b1, default: 1'b0};
          block_o.load.targets <= 8'd1 << TargetValue;
          block_o.drain.kind <= DrainMerge;
        end
        Divide: begin
          block_o.queues <= '{drain: 1'b1, write: 1'b1, softmax: 1'b1, default: 1'b0};
          block_o.drain.kind <= DrainDivide;
          block_o.drain.stores <= 1'b1;
          block_o.write.last <= last_queries_q && last_member_q && last_head_q;
          block_o.write.address <= job_i.output_address + product;
          block_o.write.bytes <= 10'(job_i.value_size);
          block_o.softmax.op <= SoftmaxReciprocal;
        end
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin : walk
    logic ends_tile;
    ends_tile = 1'b0;
    take_summary_o <= !clear_i && attention_i.mask_loaded && step_q == AwaitSummary
        && unloaded_q == 3'd1;
    if (clear_i) begin
      step_q <= BeginPass;
      settling_q <= 2'd3;
      pass_q <= job_i.three_passes ? SoftmaxMaximum : SoftmaxOnline;
      key_head_q <= '0;
      member_q <= '0;
      query_q <= '0;
      query_row_q <= '0;
      key_row_q <= '0;
      value_row_q <= '0;
      mask_heads_q <= '0;
      mask_offset_q <= '0;
      tile_q <= '0;
      strip_q <= '0;
      strip_query_q <= '0;
      unsent_q <= '0;
      new_queries_q <= 1'b1;
      unloaded_q <= '0;
    end else begin
      unsent_q <= unsent_q + 8'(acts && step_q == MultiplyKeys && spills)
          - 8'(write_status_i.fence_sent);
      unloaded_q <= unloaded_q + 3'(acts && loads_mask) - 3'(attention_i.mask_loaded);
      if (attention_i.mask_loaded && step_q == AwaitSummary) live_q <= attention_i.mask_live;
      if (settling_q != '0) settling_q <= settling_q - 1'b1;
      if (acts) begin
        settling_q <= 2'd3;
        case (step_q)
          BeginPass: begin
            tile_q <= first_tile_q;
            first_q <= 1'b1;
            summaries_q <= '0;
            step_q <= NextTile;
          end
          NextTile: begin
            if (past_end_q) begin
              step_q <= pass_q == SoftmaxMaximum || pass_q == SoftmaxSum
                  ? Fence : Divide;
            end else if (job_i.mask != MaskTensor) step_q <= tile_work;
            else if (summaries_q <= 16'(tile_q >> 5)) step_q <= LoadSummary;
            else if (dead_tiles_q == '0) step_q <= loads_mask_late ? ExpectMask : LoadMask;
            else tile_q <= tile_q + 20'(dead_tiles_q);
          end
          LoadSummary: begin
            summaries_q <= summaries_q + 1'b1;
            step_q <= AwaitSummary;
          end
          AwaitSummary: step_q <= NextTile;
          ExpectMask: step_q <= tile_work;
          LoadMask: begin
            step_q <= loads_mask_late ? MultiplyValues : tile_work;
            ends_tile = loads_mask_late && pass_q == SoftmaxMaximum;
          end
          MultiplyKeys: begin
            new_queries_q <= 1'b0;
            step_q <= loads_mask_late ? LoadMask : MultiplyValues;
            ends_tile = !loads_mask_late && pass_q == SoftmaxMaximum;
          end
          Replay: begin
            strip_q <= strip_q + 1'b1;
            strip_query_q <= strip_query_q + 7'(Rows);
            if (last_replay) begin
              strip_q <= '0;
              strip_query_q <= '0;
              ends_tile = 1'b1;
            end
          end
          // Softmax cannot go past one strip until the array has the block that takes it.
          MultiplyValues: begin
            step_q <= Replay;
            ends_tile = pass_q == SoftmaxOnline;
          end
          Fence: begin
            pass_q <= pass_q == SoftmaxMaximum ? SoftmaxSum : SoftmaxWeigh;
            step_q <= BeginPass;
          end
          default: begin
            step_q <= block_o.write.last ? Finished : BeginPass;
            pass_q <= job_i.three_passes ? SoftmaxMaximum : SoftmaxOnline;
            new_queries_q <= 1'b1;
            query_row_q <= query_row_q + 32'(queries_q);
            query_q <= last_queries_q ? '0 : query_q + 24'(queries_q);
            if (last_queries_q) member_q <= last_member_q ? '0 : member_q + 24'(heads_q);
            if (last_queries_q) mask_heads_q <= mask_heads_q + 24'(heads_q);
            if (last_queries_q
                && (own_masks || mask_heads_q + 24'(heads_q) == job_i.heads_per_mask)) begin
              mask_heads_q <= '0;
              mask_offset_q <= next_mask < job_i.mask_bytes ? next_mask : '0;
            end
            if (last_queries_q && last_member_q) begin
              key_head_q <= key_head_q + 1'b1;
              key_row_q <= key_row_q + 32'(job_i.keys);
              value_row_q <= value_row_q + stored_length(job_i.value_format, job_i.keys);
            end
          end
        endcase
        if (ends_tile) begin
          tile_q <= tile_q + 1'b1;
          first_q <= 1'b0;
          step_q <= NextTile;
        end
      end
    end
  end

  `WEFT_STAGES(AttentionStepCycles, 4)
endmodule
