// The table of dataflows, with weft_engine_pkg.svh. Nothing else outside their folders names one.
//
// An engine lies between the loader and the storer, and holds the operand buffers and the PEs.
// Each has these ports:
//
//   job_i      The descriptor. It stays while `clear_i` is low.
//   accepts_o  The engine can hold the sums of this convolution's blocks. It follows from `job_i`.
//   block_*    The blocks, in order. Take one when nothing more is needed of it.
//   fill_i     The loader's writes, with `fill_data_i`, for each weft_operand_buffer.
//   loads_i    If a block has `new_input` or `new_weight`, wait until that buffer is `loaded` and
//   take_o     its old half is no longer read, and then raise its bit of `take_o` for one cycle.
//   owed_o     A tile's sums are complete. The drain begins a tile only while this is high, and
//   drain_i    then `takes` a step in each cycle. It goes through a block strip by strip.
//   sums_o     One cycle later, a sum for each pixel of the strip: in lane 0 of the step's
//              `column` and, if it has more filters, in lane w of `column` | w. If its traits
//              have `takes_maximum`, then under `reduction` max that is the greatest product.
//   attention_*  For an engine whose traits have that operator.
//   activity_o   What the counters add; see weft_tally.
//
// A PE's gated clock comes from a weft_clock_gate within g_row[r].g_column[c].
module weft_engine
  import weft_pkg::*;
#(
    parameter build_t Build = '0,
    parameter int Pixels = 8,  // of a strip
    parameter int Lanes = 1  // its `drain_filters`
) (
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

    output logic                         owed_o,
    input  drain_t                       drain_i,
    output sum_t [Lanes-1:0][Pixels-1:0] sums_o,

    input  attention_request_t attention_i,
    output attention_reply_t   attention_o,
    output activity_t          activity_o
);
`ifdef WEFT_OUTSIDE_ENGINE
  localparam dataflow_e OutsideDataflow = dataflow_e'(255);
`endif

  case (Build.dataflow)
    DataflowOs: begin : g_os
      weft_os_engine #(Build, Pixels) u_engine (.*);
    end
    DataflowWs: begin : g_ws
      weft_ws_engine #(Build, Pixels) u_engine (.*);
    end
    DataflowCartesian: begin : g_cartesian
      weft_cartesian_engine #(Build, Pixels) u_engine (.*);
    end
    DataflowLockstep: begin : g_lockstep
      weft_lockstep_engine #(Build, Pixels) u_engine (.*);
    end
`ifdef WEFT_OUTSIDE_ENGINE
    // docs/engines.md. The ports are named, so that one that is missing is an error, and `.*` makes
    // one too many an error as well.
    OutsideDataflow: begin : g_outside
      `WEFT_OUTSIDE_ENGINE #(.Build(Build), .Pixels(Pixels)) u_engine (
          .clk_i, .clear_i, .test_enable_i, .job_i, .accepts_o,
          .block_valid_i, .block_ready_o, .block_i,
          .fill_i, .fill_data_i, .loads_i, .take_o,
          .owed_o, .drain_i, .sums_o,
          .attention_i, .attention_o, .activity_o,
          .*
      );
    end
`endif
    default: begin : g_unknown
      $fatal(1, "Dataflow must be one of the codes of weft_pkg::dataflow_e");
    end
  endcase
endmodule
