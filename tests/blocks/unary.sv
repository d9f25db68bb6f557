// A unit for each reference that has one input, written from the manual. `unit` picks one, so that
// one model serves them all.
module unary (
    input logic       clk,
    input logic       rst,
    input logic [2:0] unit,

    input  logic               in_valid,
    output logic               in_ready,
    input  logic               in_end,
    input  logic        [ 9:0] in_coordinate,
    input  logic        [ 7:0] in_payload,
    input  logic signed [ 5:0] in_offset,
    input  logic        [ 2:0] in_count,
    input  logic       [159:0] in_data,
    input  logic signed [31:0] in_sum,
    input  logic        [31:0] in_multiplier,
    input  logic signed [ 5:0] in_shift,
    input  logic signed [ 7:0] in_zero_point,

    output logic       out_valid,
    input  logic       out_ready,
    output logic       out_end,
    output logic [9:0] out_coordinate,
    output logic [7:0] out_payload,

    output logic [11:0] out_short  // a coordinate of csr that has lost its top bit
);
  typedef enum logic [2:0] {Project, SplitEqual, Requantise, Dense, Bitmask, Csr, Rle, TwoOfFour} unit_e;

  // Each step shows an item or none, and takes the input or does not.
  logic shows, takes;
  int step_q, step_d, at_q, at_d;
  logic [31:0] mask_q, mask_d;
  longint scaled;

  always_comb begin
    {shows, takes, out_end} = {2'b11, in_end};
    {out_coordinate, out_payload} = {in_coordinate, in_payload};
    {step_d, at_d, mask_d, scaled} = {step_q + 32'd1, at_q, mask_q, 64'd0};
    case (unit)
      Project: begin
        scaled = longint'(in_coordinate) + longint'(in_offset);
        shows = in_end || scaled >= 0 && scaled < 1024;
        out_coordinate = 10'(scaled);
      end
      SplitEqual: begin
        out_end = in_end || step_q == 32'(in_count);
        shows = !in_end || step_q > 0;
        takes = in_end || !out_end;
        if (out_end) step_d = 0;
      end
      Requantise: begin
        scaled = longint'(int'(in_shift > 0 ? in_sum << in_shift : in_sum));
        scaled *= longint'(in_multiplier);
        scaled = (scaled + 2 ** 30) >>> 31;
        if (in_shift < 0)
          scaled = (scaled + (64'sd1 << -in_shift - 1) - longint'(scaled < 0)) >>> -in_shift;
        scaled += longint'(in_zero_point);
        out_payload = scaled < -128 ? 8'h80 : scaled > 127 ? 8'h7f : 8'(scaled);
      end
      Dense: {out_coordinate, out_payload} = {10'(step_q), in_data[7:0]};
      Bitmask: begin  // a byte at a time
        out_payload = step_q < 4 ? 0 : in_data[7:0];
        for (int i = 31; i >= 0; i--) if (mask_q[i]) out_coordinate = 10'(at_q + i);
        mask_d = step_q < 4 ? {in_data[7:0], mask_q[31:8]} : mask_q & (mask_q - 1);
        if (step_q >= 3 && mask_d == 0) {step_d, at_d} = {32'd0, at_q + 32'd32};
      end
      Csr: {out_coordinate, out_payload} = {in_data[9:0], in_data[23:16]};
      Rle: begin  // a group at a time
        out_coordinate = 10'(at_q + 32'(in_data[5*step_q+:5]));
        out_payload = in_data[32+8*step_q+:8];
        at_d = at_q + 32'(in_data[5*step_q+:5]) + 1;
        takes = step_q == 5;
        if (takes) step_d = 0;
        if (takes && in_data[31]) {at_d, mask_d} = {2{mask_q + 32'd512}};
      end
      default: begin  // a word at a time
        out_coordinate = 10'(at_q + step_q / 2 * 4 + 32'(in_data[2*step_q+:2]));
        out_payload = in_data[32+8*step_q+:8];
        takes = step_q == 15;
        if (takes) {step_d, at_d} = {32'd0, at_q + 32'd32};
      end
    endcase
    if (unit >= Dense) shows = in_end || out_payload != 0;
    if (in_end) {takes, step_d, at_d, mask_d} = {1'b1, 96'd0};
  end

  wire steps = in_valid && (!shows || out_ready);
  assign out_valid = in_valid && shows;
  assign out_short = 12'(in_data[10:0]);
  assign in_ready = steps && takes;

  always_ff @(posedge clk) begin
    if (rst) {step_q, at_q, mask_q} <= '0;
    else if (steps) {step_q, at_q, mask_q} <= {step_d, at_d, mask_d};
  end
endmodule
