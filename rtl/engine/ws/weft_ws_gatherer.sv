// Fills the columns' two windows in turn: for each slice of a band's sums, it projects the slice
// onto each strip's pixels, and fetches their activations. It describes each window to the weight
// reader, and reuses one only after `release_window_i`.
`include "pkg/weft_checks.svh"
module weft_ws_gatherer
  import weft_pkg::*, weft_ws_pkg::*;
#(
    parameter int Columns = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  tile_block_t block_i,

    input  fill_t     fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t    loads_i,
    output logic      take_o,
    output amount_t   read_bytes_o,
    output pe_state_e delay_cause_o,

    output logic                store_o,
    output place_t              store_place_o,
    output word_t [Columns-1:0] slices_o,

    output logic [1:0]                   gathered_o,  // windows so far, modulo 4
    input  logic                         window_i,
    output window_t                      window_o,
    output window_slice_t [WsSlices-1:0] window_slices_o,
    input  logic                         release_window_i
);
  window_t window, windows_q[2];
  window_slice_t [WsSlices-1:0] window_slices_q[2];
  logic [1:0] entered_q, released_q, strip_q, last_strip;
  logic [2:0] slice_q;
  logic [4:0] last_pixels;
  place_t place_q;
  coordinate_t run_slices, input_y, input_x, position, weight_line, weight_tap, unused_position;
  slice_t slice;
  fetch_t [Columns-1:0] fetches_q;
  lanes_t [Columns-1:0] unused_lanes;
  origin_t [Columns-1:0] origins;
  logic band_valid, valid, ready, enter, slice_ends, window_ends, last_slice, fetched;
  logic first_window_q, ends_window_q, unused_last, unused_holds;

  assign run_slices = 16'((17'(block_i.run_span) + 17'(Slice - 1)) >> 5);
  assign slice = '{position, input_y, input_x, weight_line + weight_tap};
  assign valid = band_valid && entered_q - released_q != 2'd2;
  assign enter = valid && ready;
  assign slice_ends = enter && strip_q == last_strip;
  assign window_ends = slice_ends && (last_slice || slice_q == 3'(WsSlices - 1));
  assign window_o = windows_q[window_i];
  assign window_slices_o = window_slices_q[window_i];

  assign window.new_weight = first_window_q && block_i.new_weight;
  assign window.closes = last_slice && block_i.closes;
  assign window.last_slice = slice_q;
  assign window.last_strip = last_strip;
  assign window.last_pixels = last_pixels;
  assign window.filters = block_i.filters;
  assign window.group_filters = block_i.group_filters;
  assign window.group_channels = block_i.group_channels;
  assign window.run_length = block_i.run_length;

  weft_ws_band #(Columns) u_band (
      .image_pitch_i(job_i.input_pitch_0),
      .valid_o(band_valid),
      .ready_i(slice_ends && last_slice),
      .last_strip_o(last_strip),
      .last_pixels_o(last_pixels),
      .strip_i(strip_q),
      .origins_o(origins),
      .*
  );

  weft_loop_nest u_input_slices (
      .clk_i,
      .clear_i,
      .extents_i({block_i.filter_lines, block_i.runs, run_slices}),
      .steps_i({block_i.filter_line_step, block_i.run_step, 16'(Slice)}),
      .advance_i(slice_ends),
      .offsets_o({input_y, input_x, position}),
      .last_o(last_slice)
  );

  weft_loop_nest u_weight_slices (
      .clk_i,
      .clear_i,
      .extents_i({block_i.filter_lines, block_i.runs, run_slices}),
      .steps_i({job_i.weight_pitch_1, job_i.weight_pitch_2, 16'd0}),
      .advance_i(slice_ends),
      .offsets_o({weight_line, weight_tap, unused_position}),
      .last_o(unused_last)
  );

  weft_operand_port #(
      .Buffer(BufferInput),
      .Readers(Columns),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes)
  ) u_port (
      .valid_i(valid),
      .ready_o(ready),
      .needs_load_i(first_window_q && block_i.new_input && slice_q == '0 && strip_q == '0),
      .fetches_i(fetches_q),
      .holds_o(unused_holds),
      .room_i(1'b1),
      .fetched_o(fetched),
      .cut_i(store_o),
      .lanes_o(unused_lanes),
      .*
  );

  weft_delay #(logic, BufferReadCycles) u_store (.data_i(fetched), .data_o(store_o), .*);
  weft_delay #(place_t, BufferReadCycles) u_place (
      .clk_i, .clear_i(1'b0), .data_i(place_q), .data_o(store_place_o));

  always_ff @(posedge clk_i) begin
    if (enter) begin : project
      lane_span_t in_run;
      in_run = span_between('0, 18'(block_i.run_span) - 18'(position));
      for (int column = 0; column < Columns; column++) begin
        fetches_q[column] <= project_input(origins[column], slice, block_i.bounds,
            !slice_ends || 5'(column) < last_pixels, in_run);
      end
      for (int i = 0; i < WsSlices; i++) begin
        if (slice_q == 3'(i)) window_slices_q[entered_q[0]][i] <= '{slice.weight_offset, position};
      end
      windows_q[entered_q[0]] <= window;
      place_q <= {entered_q[0], strip_q, slice_q};
      ends_window_q <= window_ends;
    end

    if (clear_i) begin
      {entered_q, gathered_o, released_q, strip_q, slice_q} <= '0;
      first_window_q <= 1'b1;
    end else begin
      if (enter) strip_q <= slice_ends ? '0 : strip_q + 1'b1;
      if (slice_ends) slice_q <= window_ends ? '0 : slice_q + 1'b1;
      if (window_ends) first_window_q <= block_ready_o;
      if (window_ends) entered_q <= entered_q + 1'b1;
      if (fetched && ends_window_q) gathered_o <= gathered_o + 1'b1;
      if (release_window_i) released_q <= released_q + 1'b1;
    end
  end

  `WEFT_STREAM(u_check, valid, ready, slice)
endmodule
