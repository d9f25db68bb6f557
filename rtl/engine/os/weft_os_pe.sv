// One output-stationary PE. It walks the windows of its row and column at its own pace, one common
// coordinate a cycle. At a tile's end it leaves the sum in `result_o` (valid one cycle after
// `owed_o` rises) and runs on; it waits only if the sum before has not been drained.
//
// The queues keep only non-zeros. A payload lies as far before its window's end as the window's
// mask has ones from its lane on.
`include "pkg/weft_checks.svh"
module weft_os_pe
  import weft_pkg::*;
#(
    parameter int Depth = 8,
    parameter int Window = Slice,
    localparam int SlotBits = index_bits(Depth),
    localparam int Slices = Window > Slice ? Window / Slice : 1,
    localparam int ABits = $clog2(ring_bytes(Window, Depth, 1)),
    localparam int BBits = $clog2(ring_bytes(Window, Depth, 0))
) (
    input logic       clk_i,
    input logic       clear_i,
    input logic       test_enable_i,
    input logic       skip_i,
    input logic       free_running_i,  // dense mode
    input logic       maximum_i,
    input logic [7:0] a_zero_point_i,  // as uint8
    input logic [7:0] b_zero_point_i,
    input logic [7:0] value_zero_point_i,

    // See weft_window_queue.
    /* verilator tracing_off */
    input quad_t [2**ABits/4-1:0] a_payloads_i,
    input quad_t [2**BBits/4-1:0] b_payloads_i,
    /* verilator tracing_on */

    // The window at `consumed_o`.
    input logic [Window-1:0]       a_mask_i,
    input logic [Window-1:0]       b_mask_i,
    input logic [ABits-1:0]        a_place_i,
    input logic [BBits-1:0]        b_place_i,
    input logic [Window-1:0]       a_share_i,  // the row's own lanes
    input lane_span_t [Slices-1:0] b_spans_i,  // the column's lanes, but for `skip`
    /* verilator lint_off UNUSEDSIGNAL */  // by the widest windows
    input logic [2:0]              piece_i,  // a narrow window's place in its slice
    /* verilator lint_on UNUSEDSIGNAL */
    input logic                    wide_i,  // a 16-bit probability times a value
    input logic                    closes_i,
    input logic                    covered_i,

    input  logic [SlotBits:0] published_i,  // the place of the next window
    output logic [SlotBits:0] consumed_o,
    input  pe_state_e         delay_cause_i,  // why the next window is not here

    output logic      owed_o,
    input  logic      drained_i,
    output sum_t      result_o,
    output pe_state_e state_o,
    output logic      intersected_o  // it ends a window that covers it
);
  /* verilator lint_off UNUSEDSIGNAL */  // probabilities have only a slice's lanes
  logic [$clog2(Window)-1:0] lane;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [4:0] first_lane;  // of the window, in its slice
  logic [ABits-1:0] a_index;
  logic [BBits-1:0] b_index;
  logic [7:0] b_zero_point;
  logic signed [16:0] a, mac_a;
  operand_t b, mac_b;
  logic [15:0] a_pair;
  payload_t a_payload, b_payload;
  logic [Window-1:0] a_work, b_work, match, above;
  sum_t sum;
  logic has_window, last, closing, advance, multiplies, effectual, finishes, closes;
  logic a_nonzero, b_nonzero, reads_a, reads_b;
  logic mac_effectual, mac_closes, clock_enable, clk_gated;
  logic summing_q, hand_over_q, undrained_q, outside_q;

  assign first_lane = Window < Slice ? 5'(Window) * 5'(piece_i) : '0;

  weft_slot_counter #(Depth) u_consumed (.advance_i(finishes), .place_o(consumed_o), .*);

  // The lanes that take a cycle if the other side agrees. Outside `skip`, the mask of probabilities
  // has all the keys that the query may see.
  always_comb begin
    a_work = covered_i ? a_share_i : '0;
    if (skip_i || wide_i) a_work &= a_mask_i;
    b_work = b_mask_i;
    if (!skip_i) begin
      // With lanes_of() written out: Verilator 5.006 keeps a function's arguments in memory.
      for (int i = 0; i < Slices; i++) begin
        b_work[Window/Slices*i+:Window/Slices] = !b_spans_i[i].any ? '0 : (Window / Slices)'(
            (32'hffff_ffff << b_spans_i[i].first & 32'hffff_ffff >> ~b_spans_i[i].last) >> first_lane);
      end
    end
  end

  weft_intersect #(Window) u_intersect (
      .clk_i,
      .clear_i,
      .a_i(a_work),
      .b_i(b_work),
      .advance_i(advance),
      .match_o(match),
      .lane_o(lane),
      .above_o(above),
      .last_o(last)
  );

  // One block, so that a simulator leaves out what the cycle does not need.
  always_comb begin
    has_window = consumed_o != published_i;
    closing = last && closes_i;
    advance = has_window && !(closing && undrained_q && !drained_i);
    finishes = advance && last;
    closes = advance && closing;
    intersected_o = finishes && covered_i;
    multiplies = advance && match != '0;
    // The masks tell a zero, so the payloads' selectors can rest along with the clock.
    a_nonzero = (match & a_mask_i) != '0;
    b_nonzero = (match & b_mask_i) != '0;
    reads_a = advance && a_nonzero && (b_nonzero || free_running_i);
    reads_b = advance && b_nonzero && (a_nonzero || free_running_i);

    // With operand_of() written out, likewise.
    {a_index, a_pair, a_payload, b_index, b_payload} = '0;
    a = '0;
    b = '0;
    b_zero_point = wide_i ? value_zero_point_i : b_zero_point_i;
    if (reads_a) begin
      a_index = a_place_i
          + (wide_i ? ABits'({first_lane | 5'(lane), 1'b0}) : ~ABits'($countones(a_mask_i & above)));
    end
    if (reads_b) b_index = b_place_i + ~BBits'($countones(b_mask_i & above));
    if (reads_a) begin
      a_pair = 16'(a_payloads_i[32'(a_index)>>2] >> {a_index[1], 4'b0000});
      a_payload = a_index[0] ? a_pair[15:8] : a_pair[7:0];
      a = wide_i ? 17'(a_pair)
          : 17'($signed(9'(8'(a_payload ^ a_zero_point_i)) - 9'(a_zero_point_i)));
    end
    if (reads_b) begin
      b_payload = 8'(b_payloads_i[32'(b_index)>>2] >> {b_index[1:0], 3'b000});
      b = 9'(8'(b_payload ^ b_zero_point)) - 9'(b_zero_point);
    end
    effectual = reads_a && reads_b && !(wide_i && a_pair == '0);

    if (effectual) state_o = PeStateUseful;
    else if (multiplies) state_o = free_running_i ? PeStateWasted : PeStateGated;
    else if (advance) state_o = covered_i ? PeStateControl : PeStateTail;
    else if (has_window) state_o = covered_i ? PeStateBlocked : PeStateTail;
    else if (outside_q && delay_cause_i == PeStateImbalance) state_o = PeStateTail;
    else state_o = delay_cause_i;
  end

  // From the selectors to the MAC.
  weft_delay #(logic [16:0], OsSelectCycles) u_a (.data_i(a), .data_o(mac_a), .*);
  weft_delay #(logic [8:0], OsSelectCycles) u_b (.data_i(b), .data_o(mac_b), .*);
  weft_delay #(logic, OsSelectCycles) u_effectual (.data_i(effectual), .data_o(mac_effectual), .*);
  weft_delay #(logic, OsSelectCycles) u_closes (.data_i(closes), .data_o(mac_closes), .*);

  assign clock_enable = mac_effectual || free_running_i;

  weft_clock_gate u_gate (
      .clk_i,
      .enable_i(clock_enable),
      .test_enable_i,
      .clk_o(clk_gated)
  );

  weft_mac #(
      .ABits(17),
      .BBits(9)
  ) u_mac (
      .clk_i(clk_gated),
      .maximum_i,
      .continue_i(summing_q && !hand_over_q),
      .a_i(mac_a),
      .b_i(mac_b),
      .sum_o(sum)
  );

  always_ff @(posedge clk_i) begin
    if (hand_over_q) result_o <= summing_q ? sum : '0;
    if (clear_i) begin
      {summing_q, hand_over_q, undrained_q, outside_q} <= '0;
    end else begin
      summing_q <= clock_enable || (summing_q && !hand_over_q);
      hand_over_q <= mac_closes;
      undrained_q <= closes || (undrained_q && !drained_i);
      if (finishes) outside_q <= !covered_i;
    end
  end

  // The PE waits from the step that closes a sum, and the drain until the MAC has taken that step.
  if (OsSelectCycles == 0) begin : g_at_once
    assign owed_o = undrained_q;
  end else begin : g_later
    always_ff @(posedge clk_i) owed_o <= !clear_i && (mac_closes || (owed_o && !drained_i));
  end

  `WEFT_STAGES(MacCycles, 1)
endmodule
