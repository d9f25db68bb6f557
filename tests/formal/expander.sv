// The expander's butterfly gives each stored lane the next value, whatever the mask.
module expander
  import weft_pkg::*;
(
    input logic       clk_i,
    input logic       clear_i,
    input logic       valid_i,
    input logic [4:0] skipped_i,
    input lanes_t     stored_i,
    input lanes_t     bits_i  // one of each value
);
  payloads_t values, line;
  lanes_t wanted, wanted_q, lanes;
  fill_t fill;

  weft_expander #(
      .LineBytes(Slice),
      .Values(Slice)
  ) u_expander (
      .piece_i('{last: 1'b1, lanes: span_t'(Slice), skipped: skipped_i, high: 16'(Slice),
                 target: TargetInput, default: '0}),
      .values_i(values),
      .fill_o(fill),
      .line_o(line),
      .written_bytes_o(),
      .*
  );

  always_comb begin
    logic [4:0] position;
    position = skipped_i;
    for (int lane = 0; lane < Slice; lane++) begin
      values[lane] = payload_t'(bits_i[lane]);
      lanes[lane] = line[lane][0];
      wanted[lane] = stored_i[lane] && bits_i[position];
      position = position + 5'(stored_i[lane]);
    end
  end

  always_ff @(posedge clk_i) wanted_q <= wanted;

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || clear_i);
  end

  always_comb if (!power_up) begin : claims
    each_value_in_its_lane: assert (!fill.write || lanes == wanted_q);
  end

  always_comb if (!power_up) begin : lemmas
    nothing_is_held: assert (!u_expander.held_q && !u_expander.owed_q);
  end

  always_comb if (!power_up) begin : covers
    both_ends: cover (fill.write && lanes == 32'h8000_0001);
  end
endmodule
