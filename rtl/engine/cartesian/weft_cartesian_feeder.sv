// Gathers the blocks into passes: for each, a patch of activations and a patch of weights.
module weft_cartesian_feeder
  import weft_pkg::*, weft_cartesian_pkg::*;
#(
    parameter int Rows = 8,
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

    input  fill_t    fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t   loads_i,
    output buffers_t take_o,
    output amount_t  read_bytes_o,
    output logic     starved_o,

    output logic         pass_valid_o,
    input  logic         pass_ready_i,
    output pass_t        pass_o,
    output occupancies_t input_occupancies_o,
    output occupancies_t weight_occupancies_o,

    input  logic                   select_i,
    input  logic [2:0]             channel_i,
    input  logic [8:0]             input_position_i,
    input  logic [8:0]             weight_position_i,
    output element_t [Rows-1:0]    activations_o,  // three cycles later
    output element_t [Columns-1:0] weights_o
);
  sweep_t sweep;
  phase_t outer, inner;
  pass_t pass;
  logic [11:0] all_pixels;
  logic [1:0] take, start, busy, scanned;
  logic next_sweep, last_sweep;

  assign pass.channels = sweep.channels;
  assign pass.ends_weights = scanned[0];
  assign pass.closes = block_ready_o && block_i.closes;
  assign pass.lines = 12'(outer.outputs);
  assign pass.pixels = 12'(inner.outputs);
  assign pass.all_pixels = all_pixels;
  assign pass.filters = block_i.filters;

  weft_sweep_walker u_sweeps (
      .advance_i(next_sweep),
      .last_o(last_sweep),
      .sweep_o(sweep),
      .outer_o(outer),
      .inner_o(inner),
      .all_pixels_o(all_pixels),
      .*
  );

  weft_pass_issue u_passes (
      .needs_i({block_i.new_weight, block_i.new_input}),
      .loaded_i({loads_i.loaded[BufferWeight], loads_i.loaded[BufferInput]}),
      .take_o(take),
      .start_o(start),
      .busy_i(busy),
      .scanned_i(scanned),
      .next_sweep_o(next_sweep),
      .last_sweep_i(last_sweep),
      .pass_i(pass),
      .valid_o(pass_valid_o),
      .ready_i(pass_ready_i),
      .*
  );

  // The activations, then the weights.
  for (genvar side = 0; side < 2; side++) begin : g_side
    localparam bit IsInput = side == 0;
    localparam int Lanes = IsInput ? Rows : Columns;

    point_t scan_point, point;
    logic [Lanes-1:0] scan_cover, covered;
    logic [Lanes-1:0][63:0] payloads;
    element_t [Lanes-1:0] elements;
    occupancies_t occupancies;
    coordinate_t address;
    amount_t read_bytes;
    logic [3:0] slot;
    logic advance, last, write;

    if (IsInput) begin : g_pixels
      weft_pixel_scan #(
          .Lanes(Lanes)
      ) u_scan (
          .clk_i,
          .clear_i,
          .image_pitch_i(job_i.input_pitch_0),
          .sweep_i(sweep),
          .outer_i(outer),
          .inner_i(inner),
          .advance_i(advance),
          .last_o(last),
          .address_o(address),
          .cover_o(scan_cover),
          .point_o(scan_point)
      );
    end else begin : g_taps
      weft_tap_scan #(
          .Lanes(Lanes)
      ) u_scan (
          .clk_i,
          .clear_i,
          .filter_pitch_i(job_i.weight_pitch_0),
          .sum_pitch_i(job_i.sum_pitch),
          .sweep_i(sweep),
          .outer_i(outer),
          .inner_i(inner),
          .advance_i(advance),
          .last_o(last),
          .address_o(address),
          .cover_o(scan_cover),
          .point_o(scan_point)
      );
    end

    weft_gather #(
        .Buffer(IsInput ? BufferInput : BufferWeight),
        .Lanes(Lanes),
        .BufferBytes(BufferBytes),
        .LineBytes(LineBytes)
    ) u_gather (
        .clk_i,
        .clear_i,
        .job_i,
        .fill_i,
        .fill_data_i,
        .loads_i,
        .take_i(take[side]),
        .read_bytes_o(read_bytes),
        .start_i(start[side]),
        .busy_o(busy[side]),
        .scanned_o(scanned[side]),
        .advance_o(advance),
        .last_i(last),
        .address_i(address),
        .lane_pitch_i(IsInput ? inner.step : job_i.weight_pitch_0),
        .cover_i(scan_cover),
        .channels_i(sweep.channels),
        .point_i(scan_point),
        .valid_o(write),
        .slot_o(slot),
        .cover_o(covered),
        .point_o(point),
        .payloads_o(payloads)
    );

    weft_patch #(
        .Lanes(Lanes)
    ) u_patch (
        .clk_i,
        .clear_i,
        .skip_i(job_i.mode == ModeSkip),
        .zero_point_i(IsInput ? unsigned_zero_point(job_i.input_zero_point, job_i.input_unsigned)
            : unsigned_zero_point(job_i.weight_zero_point, job_i.weight_unsigned)),
        .lane_pixels_i(IsInput),
        .lane_sums_i(IsInput ? 12'd1 : job_i.sum_pitch),
        .write_i(write),
        .slot_i(slot),
        .cover_i(covered),
        .point_i(point),
        .payloads_i(payloads),
        .occupancies_o(occupancies),
        .select_i,
        .channel_i,
        .position_i(IsInput ? input_position_i : weight_position_i),
        .release_i(pass_ready_i && (IsInput || pass_o.ends_weights)),
        .elements_o(elements)
    );
  end

  assign take_o = operand_buffers(take[0], take[1]);
  assign read_bytes_o = g_side[0].read_bytes + g_side[1].read_bytes;
  assign input_occupancies_o = g_side[0].occupancies;
  assign weight_occupancies_o = g_side[1].occupancies;
  assign activations_o = g_side[0].elements;
  assign weights_o = g_side[1].elements;
endmodule
