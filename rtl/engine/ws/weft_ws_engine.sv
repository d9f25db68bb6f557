// The weight-stationary engine. docs/dataflows.md has its loop nest, and docs/timing-ws.md its
// rules.
//
//     input buffer  -> gatherer ----------------------------> array -> accumulators
//     weight buffer -> weight reader -> split -> stepper -------^
module weft_ws_engine
  import weft_pkg::*, weft_ws_pkg::*;
#(
    parameter build_t Build = '0,
    parameter int Pixels = 8
) (
    /* verilator lint_off UNUSEDSIGNAL */  // an engine reads the fields that it needs
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        test_enable_i,
    input  descriptor_t job_i,
    output logic        accepts_o,

    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  tile_block_t block_i,

    input  fill_t    fill_i,
    input  logic [8*line_bytes(Build.bus_bytes)-1:0] fill_data_i,
    input  loads_t   loads_i,
    output buffers_t take_o,

    output logic              owed_o,
    input  drain_t            drain_i,
    output sum_t [Pixels-1:0] sums_o,

    input  attention_request_t attention_i,
    output attention_reply_t   attention_o,
    output activity_t          activity_o
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Rows = Build.rows;
  localparam int Columns = Build.columns;
  localparam amount_t SumBytes = amount_t'(4 * Columns);

  window_t window;
  window_slice_t [WsSlices-1:0] window_slices;
  place_t store_place;
  part_t fetched_part, split_part;
  turn_t turn;
  pe_state_e gather_cause, read_cause;
  logic skip, uniform, store, window_index, release_window, release_sums, sum_write;
  logic take_inputs, take_weights;
  logic fetched_valid, fetched_ready, split_holds, split_valid, split_ready;
  logic [1:0] gathered, sum_reads;
  logic [WsFilters-1:0] added;
  position_t [WsSlices-1:0] weights_before;
  lanes_t [WsSlices-1:0] fetched_lanes, work;
  word_t [WsSlices-1:0] fetched_payloads, split_payloads;
  share_t [Rows-1:0] shares;
  logic [Rows-1:0] has_weights;
  logic [Rows-1:0][7:0] coordinates;
  operand_t [Rows-1:0] weights;
  column_sum_t [Columns-1:0] column_sums;
  word_t [Columns-1:0] slices;
  tally_t tally;
  amount_t input_bytes, weight_bytes;

  // The accumulators hold one band, so a block that cuts the sums is no more.
  assign accepts_o = filters_at_most(job_i, 6'(WsFilters))
      && (!cuts_sums(job_i) || pixels_at_most(job_i, 7'(WsStrips * Columns)));
  assign skip = job_i.mode == ModeSkip;
  assign uniform = job_i.split == SplitUniform;
  assign take_o = operand_buffers(take_inputs, take_weights);
  assign attention_o = '0;
  assign activity_o = '{
          tally: tally,
          traffic: buffer_traffic(input_bytes + weight_bytes + amount_t'(sum_reads) * SumBytes,
                                  sum_write ? SumBytes : '0)
      };

  weft_ws_gatherer #(
      .Columns(Columns),
      .BufferBytes(Build.buffer_bytes),
      .LineBytes(line_bytes(Build.bus_bytes))
  ) u_gatherer (
      .take_o(take_inputs),
      .read_bytes_o(input_bytes),
      .delay_cause_o(gather_cause),
      .store_o(store),
      .store_place_o(store_place),
      .slices_o(slices),
      .gathered_o(gathered),
      .window_i(window_index),
      .window_o(window),
      .window_slices_o(window_slices),
      .release_window_i(release_window),
      .*
  );

  weft_ws_weight_reader #(Build.buffer_bytes, line_bytes(Build.bus_bytes)) u_weight_reader (
      .take_o(take_weights),
      .read_bytes_o(weight_bytes),
      .gathered_i(gathered),
      .gather_cause_i(gather_cause),
      .window_o(window_index),
      .window_i(window),
      .window_slices_i(window_slices),
      .valid_o(fetched_valid),
      .ready_i(fetched_ready),
      .part_o(fetched_part),
      .payloads_o(fetched_payloads),
      .lanes_o(fetched_lanes),
      .delay_cause_o(read_cause),
      .*
  );

  weft_ws_split #(Rows) u_split (
      .clk_i,
      .clear_i,
      .skip_i(skip),
      .uniform_i(uniform),
      .valid_i(fetched_valid),
      .ready_o(fetched_ready),
      .part_i(fetched_part),
      .payloads_i(fetched_payloads),
      .lanes_i(fetched_lanes),
      .holds_o(split_holds),
      .valid_o(split_valid),
      .ready_i(split_ready),
      .part_o(split_part),
      .payloads_o(split_payloads),
      .work_o(work),
      .before_o(weights_before),
      .shares_o(shares)
  );

  weft_ws_stepper #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_stepper (
      .clk_i,
      .clear_i,
      .uniform_i(uniform),
      .zero_point_i(unsigned_zero_point(job_i.weight_zero_point, job_i.weight_unsigned)),
      .valid_i(split_valid),
      .ready_o(split_ready),
      .part_i(split_part),
      .payloads_i(split_payloads),
      .work_i(work),
      .before_i(weights_before),
      .shares_i(shares),
      .delay_cause_i(split_holds ? PeStateControl : read_cause),
      .release_window_o(release_window),
      .release_sums_i(release_sums),
      .added_o(added),
      .turn_o(turn),
      .has_weights_o(has_weights),
      .weights_o(weights),
      .coordinates_o(coordinates)
  );

  weft_ws_array #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_array (
      .clk_i,
      .test_enable_i,
      .free_running_i(job_i.mode == ModeDense && !clear_i),
      .maximum_i(job_i.reduction == ReducerMax),
      .skip_i(skip),
      .zero_point_i(unsigned_zero_point(job_i.input_zero_point, job_i.input_unsigned)),
      .store_i(store),
      .store_place_i(store_place),
      .slices_i(slices),
      .turn_i(turn),
      .has_weights_i(has_weights),
      .weights_i(weights),
      .coordinates_i(coordinates),
      .column_sums_o(column_sums),
      .tally_o(tally)
  );

  weft_ws_accumulators #(Columns) u_accumulators (
      .maximum_i(job_i.reduction == ReducerMax),
      .turn_i(turn),
      .column_sums_i(column_sums),
      .added_i(added),
      .release_o(release_sums),
      .reads_o(sum_reads),
      .write_o(sum_write),
      .*
  );
endmodule
