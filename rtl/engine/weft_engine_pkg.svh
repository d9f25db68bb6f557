// The table of dataflows, with weft_engine.sv: each one's package, if it has one, and its traits.
`include "engine/cartesian/weft_cartesian_pkg.svh"
`include "engine/ws/weft_ws_pkg.svh"

package weft_engine_pkg;
  import weft_pkg::*;

  localparam logic [OpCount-1:0] Conv = 1 << OpConv, Attention = 1 << OpAttention;

  /* verilator lint_off UNUSEDSIGNAL */  // the other sizes
  function automatic traits_t traits_of(build_t build);
    int rows, columns, steps;
    rows = build.rows;
    columns = build.columns;
    steps = partial_steps(rows, build.buffer_bytes);
    case (build.dataflow)
      // The pixels of a strip, the filters of a tile and of a drain's step, the partial sums, the
      // filters of a block, the operators, and whether it takes a maximum.
      DataflowOs:
      return '{rows, columns, drain_width(columns), steps, BlockFilters, Conv | Attention, 1'b1};
      DataflowWs: return '{columns, 16, 1, 0, WsFilters, Conv, 1'b1};
      DataflowCartesian: return '{rows, columns, 1, 0, BlockFilters, Conv, 1'b1};
      DataflowLockstep: return '{rows, columns, 1, steps, BlockFilters, Conv, 1'b1};
`ifdef WEFT_OUTSIDE_DRAINS_WIDE
      default: return '{rows, columns, drain_width(columns), steps, BlockFilters, Conv, 1'b0};
`else
      default: return '{rows, columns, 1, steps, BlockFilters, Conv, 1'b0};  // an outside engine's
`endif
    endcase
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */
endpackage
