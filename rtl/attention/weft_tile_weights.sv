// Weighs a query's keys against the greatest of their tile, a line of four keys a cycle. That
// maximum is known only after the eighth line. So each line is weighed against the maximum so far,
// waits eight cycles, and is then shifted by what the maximum has risen since. Two shifts that
// round down give the same as one.
module weft_tile_weights
  import weft_attention_pkg::*;
(
    input logic        clk_i,
    input logic        clear_i,
    input logic [23:0] multiplier_i,
    input logic [5:0]  shift_i,

    input  logic                  busy_i,
    input  logic [2:0]            line_i,  // counts a query's lines as they come
    input  logic [LineKeys-1:0]   allowed_i,
    input  score_t [LineKeys-1:0] scores_i,
    output whole_t                maximum_o,  // 4 cycles after a query's last line

    // 12 cycles after each line. A weight that has none of `kept_i`'s bits becomes 0.
    input  logic [15:0]               kept_i,
    output logic [LineKeys-1:0][15:0] weights_o
);
  localparam logic [4:0] ShiftedOut = 5'd16;

  logic [LineKeys-1:0][15:0] lines_q[TileLines];
  logic [4:0] risen_q[TileLines];
  score_t scores[LineKeys];
  whole_t next_wholes[LineKeys], wholes[LineKeys], line_maximum_q;
  logic [15:0] mantissas[LineKeys];
  logic [LineKeys-1:0][4:0] distances_q;
  logic [3:1][LineKeys-1:0] allowed_q;
  logic [4:0] rise_q;
  logic [2:0] waiting;  // the line that starts to wait, in the place of the one that leaves
  logic [1:0] best_q;

  function automatic logic [4:0] saturate(input logic [31:0] shift);
    saturate = shift < 32'(ShiftedOut) ? shift[4:0] : ShiftedOut;
  endfunction

  function automatic logic [1:0] better(input logic [1:0] a, b);
    better = allowed_q[1][b] && (!allowed_q[1][a] || scores[b] > scores[a]) ? b : a;
  endfunction

  assign waiting = line_i - 3'd4;

  for (genvar key = 0; key < LineKeys; key++) begin : g_key
    logic [15:0] weight;

    assign weight = lines_q[waiting][key] >> risen_q[waiting];
    assign weights_o[key] = (weight & kept_i) != '0 ? weight : '0;

    weft_exponential u_exponential (
        .valid_i({allowed_q[3][key], allowed_q[2][key], allowed_q[1][key], allowed_i[key]}),
        .score_i(scores_i[key]),
        .score_o(scores[key]),
        .next_whole_o(next_wholes[key]),
        .whole_o(wholes[key]),
        .mantissa_o(mantissas[key]),
        .*
    );
  end

  always_ff @(posedge clk_i) begin
    allowed_q <= clear_i ? '0 : {allowed_q[2:1], allowed_i};
    if (busy_i) begin : stages
      whole_t so_far, maximum;
      logic signed [31:0] rise;
      for (int line = 0; line < TileLines; line++) begin
        if (3'(line) < waiting) begin
          risen_q[line] <= saturate(32'(risen_q[line]) + 32'(rise_q));
        end else if (3'(line) == waiting) begin
          risen_q[line] <= '0;
          for (int key = 0; key < LineKeys; key++) begin
            lines_q[line][key] <=
                distances_q[key][4] ? '0 : mantissas[key] >> distances_q[key][3:0];
          end
        end
      end

      so_far = line_i == 3'd3 ? NoMaximum : maximum_o;
      rise = 32'(line_maximum_q) - 32'(so_far);
      maximum = rise < 0 ? so_far : line_maximum_q;
      maximum_o <= maximum;
      rise_q <= rise < 0 ? '0 : saturate(rise);
      for (int key = 0; key < LineKeys; key++) begin
        distances_q[key] <= allowed_q[3][key] ? saturate(32'(maximum) - 32'(wholes[key]))
            : ShiftedOut;
      end

      line_maximum_q <= allowed_q[2] != '0 ? next_wholes[best_q] : NoMaximum;
      best_q <= better(better(0, 1), better(2, 3));
    end
  end
endmodule
