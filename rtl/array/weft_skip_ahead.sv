// Intersection at the rank above the coordinates. For the slice that is being fetched, it finds
// which of the run's next slices lie over an occupied slot for some row and for some column. The
// others hold no match. One cycle.
module weft_skip_ahead
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8
) (
    input  logic                       clk_i,
    input  logic                       look_i,
    input  logic [Rows-1:0]            row_covered_i,
    input  logic [Columns-1:0]         column_covered_i,
    /* verilator lint_off UNUSEDSIGNAL */  // only the addresses, and the slots that lie ahead
    input  fetch_t [Rows-1:0]          rows_i,
    input  fetch_t [Columns-1:0]       columns_i,
    input  nearby_t                    row_nearby_i[Rows],
    input  nearby_t                    column_nearby_i[Columns],
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [SkipAheadSlices-1:0] live_o
);
  typedef logic [SkipAheadSlices-1:0] slices_t;

  function automatic slices_t ahead(nearby_t nearby, logic [4:0] offset);
    return slices_t'(nearby >> 1 | (offset != '0 ? nearby >> 2 : '0));
  endfunction

  always_ff @(posedge clk_i) begin
    if (look_i) begin : look
      slices_t inputs, weights;
      inputs = '0;
      weights = '0;
      for (int i = 0; i < Rows; i++) begin
        if (row_covered_i[i]) inputs |= ahead(row_nearby_i[i], rows_i[i].address[4:0]);
      end
      for (int i = 0; i < Columns; i++) begin
        if (column_covered_i[i]) weights |= ahead(column_nearby_i[i], columns_i[i].address[4:0]);
      end
      live_o <= inputs & weights;
    end
  end
endmodule
