// The Cartesian-product engine, after SCNN: channel by channel, every activation meets every
// weight, and the products are scattered into banked accumulators. docs/timing-cartesian.md has its
// rules.
module weft_cartesian_engine
  import weft_pkg::*, weft_cartesian_pkg::*;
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
  localparam int Banks = Build.banks;
  localparam int Ports = Rows < Banks ? Rows : Banks;

  if (Banks < 1 || Banks > MaxBanks) begin : g_bad_banks
    $fatal(1, "Banks must lie between 1 and 1024");
  end

  /* verilator lint_off UNUSEDSIGNAL */  // the feeder releases the weights itself
  pass_t pass;
  /* verilator lint_on UNUSEDSIGNAL */
  logic pass_valid, pass_ready, starved, unloading, slot_free, idle, issue, select;
  logic [2:0] channel;
  pe_state_e delay_cause;
  logic [4:0] take;
  logic [8:0] input_position, weight_position, additions;
  logic [11:0] take_address;
  occupancies_t input_occupancies, weight_occupancies;
  sum_t [Ports-1:0] taken;
  element_t [Rows-1:0] activations;
  element_t [Columns-1:0] weights;
  tally_t tally;
  amount_t operand_bytes;
  logic sums_fit, scans_move;

  assign sums_fit = (job_i.block_batch | job_i.block_height | job_i.block_width
      | job_i.block_groups | job_i.block_filters) < 16'd4096
      && 36'(job_i.block_batch[11:0]) * 36'(job_i.block_height[11:0]) * 36'(job_i.block_width[11:0])
      <= 36'(job_i.sum_pitch)
      && 36'(job_i.block_groups[11:0]) * 36'(job_i.block_filters[11:0]) * 36'(job_i.sum_pitch)
      <= 36'(Accumulators);
  assign scans_move = |job_i.phases_height && |job_i.phases_width && |job_i.input_pitch_1
      && |job_i.input_pitch_2;
  assign accepts_o = sums_fit && scans_move;
  assign attention_o = '0;
  assign activity_o = '{
          tally: tally,
          traffic: buffer_traffic(operand_bytes + {11'(additions) + 11'(take), 2'b00},
                                  {11'(additions), 2'b00})
      };

  weft_cartesian_feeder #(
      .Rows(Rows),
      .Columns(Columns),
      .BufferBytes(Build.buffer_bytes),
      .LineBytes(line_bytes(Build.bus_bytes))
  ) u_feeder (
      .read_bytes_o(operand_bytes),
      .starved_o(starved),
      .pass_valid_o(pass_valid),
      .pass_ready_i(pass_ready),
      .pass_o(pass),
      .input_occupancies_o(input_occupancies),
      .weight_occupancies_o(weight_occupancies),
      .select_i(select),
      .channel_i(channel),
      .input_position_i(input_position),
      .weight_position_i(weight_position),
      .activations_o(activations),
      .weights_o(weights),
      .*
  );

  weft_step_issue #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_steps (
      .clk_i,
      .clear_i,
      .pass_valid_i(pass_valid),
      .channels_i(pass.channels),
      .pass_ready_o(pass_ready),
      .input_occupancies_i(input_occupancies),
      .weight_occupancies_i(weight_occupancies),
      .starved_i(starved),
      .unloading_i(unloading),
      .slot_free_i(slot_free),
      .issue_o(issue),
      .select_o(select),
      .channel_o(channel),
      .input_position_o(input_position),
      .weight_position_o(weight_position),
      .delay_cause_o(delay_cause)
  );

  weft_cartesian_array #(
      .Rows(Rows),
      .Columns(Columns),
      .Banks(Banks),
      .Ports(Ports)
  ) u_array (
      .clk_i,
      .clear_i,
      .test_enable_i,
      .free_running_i(job_i.mode == ModeDense && !clear_i),
      .maximum_i(job_i.reduction == ReducerMax),
      .slot_free_o(slot_free),
      .idle_o(idle),
      .issue_i(issue),
      .lines_i(pass.lines),
      .pixels_i(pass.pixels),
      .delay_cause_i(delay_cause),
      .activations_i(activations),
      .weights_i(weights),
      .take_i(take),
      .take_address_i(take_address),
      .sums_o(taken),
      .additions_o(additions),
      .tally_o(tally)
  );

  weft_unloader #(
      .Rows(Rows),
      .Columns(Columns),
      .Ports(Ports)
  ) u_unloader (
      .sum_pitch_i(job_i.sum_pitch),
      .close_i(pass_ready && pass.closes),
      .pixels_i(pass.all_pixels),
      .filters_i(pass.filters),
      .idle_i(idle),
      .busy_o(unloading),
      .take_o(take),
      .address_o(take_address),
      .words_i(taken),
      .*
  );
endmodule
