// For each gathered window, fetches each filter's part of it from the weight buffer, all slices at
// once. One part is on its way at a time, so it offers at most one every other cycle.
`include "pkg/weft_checks.svh"
module weft_ws_weight_reader
  import weft_pkg::*, weft_ws_pkg::*;
#(
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input logic        clk_i,
    input logic        clear_i,
    input descriptor_t job_i,

    input  fill_t   fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t  loads_i,
    output logic    take_o,
    output amount_t read_bytes_o,

    input  logic [1:0]                   gathered_i,
    input  pe_state_e                    gather_cause_i,
    output logic                         window_o,
    input  window_t                      window_i,
    input  window_slice_t [WsSlices-1:0] window_slices_i,

    output logic                  valid_o,
    input  logic                  ready_i,
    output part_t                 part_o,
    output word_t [WsSlices-1:0]  payloads_o,  // in the cycle in which the part moves
    output lanes_t [WsSlices-1:0] lanes_o,  // the filter's own
    output pe_state_e             delay_cause_o  // why the next part is not here
);
  part_t part_q;
  logic [1:0] read_q;  // windows so far, modulo 4
  pe_state_e port_cause;
  logic [8:0] filter_q, member_q;
  coordinate_t base_q, channel_q;  // as in filter_t
  fetch_t [WsSlices-1:0] fetches_q;
  logic has_window, ready, enter, last_filter, requested, fetched, fetched_q, cut;

  assign window_o = read_q[0];
  assign has_window = read_q != gathered_i;
  assign enter = has_window && ready;
  assign cut = valid_o && ready_i;
  assign last_filter = filter_q + 9'd1 == window_i.filters;
  assign delay_cause_o = fetched_q || valid_o ? PeStateControl
      : requested || has_window ? port_cause : gather_cause_i;

  weft_operand_port #(
      .Buffer(BufferWeight),
      .Readers(WsSlices),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes)
  ) u_port (
      .valid_i(has_window),
      .ready_o(ready),
      .needs_load_i(window_i.new_weight && filter_q == '0),
      .fetches_i(fetches_q),
      .holds_o(requested),
      .room_i(!fetched_q && (!valid_o || ready_i)),
      .fetched_o(fetched),
      .delay_cause_o(port_cause),
      .cut_i(cut),
      .slices_o(payloads_o),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (fetched) part_o <= part_q;
    if (enter) begin
      for (int slice = 0; slice < WsSlices; slice++) begin
        fetches_q[slice] <= project_weights({base_q, channel_q},
            window_slices_i[slice].weight_offset, window_slices_i[slice].position,
            4'(slice) < 4'(window_i.last_slice) + 4'd1, window_i.run_length);
      end
      part_q.window <= window_o;
      part_q.ends_window <= last_filter;
      part_q.closes <= last_filter && window_i.closes;
      part_q.filter <= filter_q[4:0];
      part_q.last_strip <= window_i.last_strip;
      part_q.last_pixels <= window_i.last_pixels;
    end

    if (clear_i || (enter && last_filter)) begin
      {filter_q, base_q, channel_q} <= '0;
      member_q <= 9'd1;
      read_q <= clear_i ? '0 : read_q + 1'b1;
    end else if (enter) begin
      filter_q <= filter_q + 1'b1;
      base_q <= base_q + job_i.weight_pitch_0;
      member_q <= member_q == window_i.group_filters ? 9'd1 : member_q + 1'b1;
      if (member_q == window_i.group_filters) channel_q <= channel_q + window_i.group_channels;
    end
    fetched_q <= !clear_i && fetched;
    valid_o <= !clear_i && (fetched_q || (valid_o && !ready_i));
  end

  `WEFT_STREAM(u_check, valid_o, ready_i, part_o)
endmodule
