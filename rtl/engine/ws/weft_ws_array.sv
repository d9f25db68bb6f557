// Rows x Columns PEs. A row shares a weight. A column shares an output pixel: it keeps two windows
// of activations for each strip, and adds up its products two cycles after the turn.
module weft_ws_array
  import weft_pkg::*, weft_ws_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8
) (
    input logic       clk_i,
    input logic       test_enable_i,
    input logic       free_running_i,
    input logic       maximum_i,
    input logic       skip_i,
    input logic [7:0] zero_point_i,  // of the activations, as uint8

    input logic                store_i,
    input place_t              store_place_i,
    input word_t [Columns-1:0] slices_i,

    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for the accumulators
    input turn_t                turn_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [Rows-1:0]      has_weights_i,
    input operand_t [Rows-1:0]  weights_i,
    input logic [Rows-1:0][7:0] coordinates_i,

    output column_sum_t [Columns-1:0] column_sums_o,
    output tally_t                    tally_o
);
  pe_report_t reports[Rows][Columns];
  logic [Rows-1:0][7:0] low_bytes[Columns];  // of the products

  function automatic logic [7:0] greatest_of(logic [Rows-1:0][7:0] bytes);
    logic [Rows-1:0][7:0] tree;
    tree = bytes;
    for (int apart = 1; apart < Rows; apart *= 2) begin
      for (int r = 0; r + apart < Rows; r += 2 * apart) begin
        tree[r] = greater_byte(tree[r], tree[r+apart]);
      end
    end
    return tree[0];
  endfunction

  for (genvar c = 0; c < Columns; c++) begin : g_windows
    word_t [WsSlices-1:0] windows_q[2*WsStrips];
    word_t [WsSlices-1:0] window;
    pe_state_e weightless_state;
    logic covered;

    assign window = windows_q[{turn_i.window, turn_i.strip}];
    assign covered = turn_i.works && 5'(c) < turn_i.pixels;
    // Only where zeros are skipped is it the data, and not the shape, that leaves a row without.
    assign weightless_state = !turn_i.works ? turn_i.idle_state
        : covered && skip_i ? PeStateImbalance : PeStateTail;

    always_ff @(posedge clk_i) begin
      if (store_i) begin
        for (int slice = 0; slice < WsSlices; slice++) begin
          if (store_place_i.slice == 3'(slice)) begin
            windows_q[{store_place_i.window, store_place_i.strip}][slice] <= slices_i[c];
          end
        end
      end
    end
  end

  for (genvar r = 0; r < Rows; r++) begin : g_row
    for (genvar c = 0; c < Columns; c++) begin : g_column
      logic signed [17:0] product;
      column_sum_t sum;  // of this PE and those above it
      pe_state_e state;
      logic multiplies;

      assign multiplies = has_weights_i[r] && g_windows[c].covered;
      assign reports[r][c] = {multiplies, state};
      assign low_bytes[c][r] = product[7:0];

      weft_ws_pe u_pe (
          .clk_i,
          .test_enable_i,
          .free_running_i,
          .zero_point_i,
          .multiplies_i(multiplies),
          .idle_state_i(g_windows[c].weightless_state),
          .weight_i(weights_i[r]),
          .coordinate_i(coordinates_i[r]),
          .window_i(g_windows[c].window),
          .product_o(product),
          .state_o(state)
      );

      if (r == 0) begin : g_top
        assign sum = 22'(product);
      end else begin : g_below
        assign sum = g_row[r-1].g_column[c].sum + 22'(product);
      end
      if (r == Rows - 1) begin : g_bottom
        always_ff @(posedge clk_i) begin
          if (maximum_i) column_sums_o[c] <= 22'(greatest_of(low_bytes[c]));
          else column_sums_o[c] <= sum;
        end
      end
    end
  end

  weft_tally #(Rows, Columns) u_tally (.reports_i(reports), .*);
endmodule
