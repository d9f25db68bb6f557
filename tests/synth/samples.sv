// Small designs for test_flow.py. They stand alone, so the gate and the RAM are here again.

module weft_clock_gate (
    input  logic clk_i,
    input  logic enable_i,
    input  logic test_enable_i,
    output logic clk_o
);
  logic enable_latched;
  always_latch if (!clk_i) enable_latched = enable_i | test_enable_i;
  assign clk_o = clk_i & enable_latched;
endmodule

module sample_ram (
    input  logic        clk_i,
    input  logic        write_i,
    input  logic [ 2:0] write_address_i,
    input  logic [39:0] write_data_i,
    input  logic        read_i,
    input  logic [ 2:0] read_address_i,
    output logic [39:0] read_data_o
);
  logic [39:0] words[8];
  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[read_address_i];
    if (write_i) words[write_address_i] <= write_data_i;
  end
endmodule

// Each kind of shift and select that the flow lowers in its own way, and arithmetic.
module shifts (
    input  logic [63:0]      x,
    input  logic [ 7:0]      n,
    output logic [ 5:0]      word,
    output logic [ 7:0]      element,
    output logic [ 4:0]      odd_word,
    output logic [11:0]      window,
    output logic [19:0]      right,
    output logic [39:0]      left,
    output logic [39:0]      word_left,
    output logic [47:0]      word_written,
    output logic [ 3:0][7:0] element_written,
    output logic [39:0]      bits_written,
    output logic [21:0]      sum,
    output logic [15:0]      product
);
  logic [7:0][7:0] elements;

  assign elements  = x;
  assign word      = x[8*n[2:0]+:6];
  assign element   = elements[n[2:0]];
  assign odd_word  = x[5*n[2:0]+:5];
  assign window    = x[n[4:0]+:12];
  assign right     = 20'(x >> n);
  assign left      = 40'(x[10:0]) << n;
  assign word_left = 40'(x[5:0]) << {n, 3'b000};
  assign sum       = 22'(x[20:0]) + 22'(x[41:21]) + 22'(n[0]);
  assign product   = $signed(x[7:0]) * $signed(n);

  always_comb begin
    word_written = x[47:0];
    word_written[8*n[2:0]+:8] = x[63:56];
    element_written = x[31:0];
    element_written[n[1:0]] = x[63:56];
    bits_written = x[39:0];
    bits_written[3*n[2:0]+:5] = x[63:59];
  end
endmodule

module inverter (
    input  logic a,
    output logic y,
    output logic same
);
  assign {y, same} = {!a, a};
endmodule

// A RAM, a clock gate, enables, a slow path, a net with many loads, and on request a latch.
module clocked #(
    parameter bit Latches = 0
) (
    input  logic        clk_i,
    input  logic        enable,
    input  logic [ 7:0] x,
    output logic [ 7:0] quotient_o,
    output logic [39:0] read,
    output logic [15:0] halves_o,
    output logic        narrow_o,
    output logic [39:0] copies,
    output logic        held
);
  logic clk_gated;
  logic [7:0] divisor_q;

  weft_clock_gate u_gate (.clk_i, .enable_i(enable), .test_enable_i(1'b0), .clk_o(clk_gated));

  sample_ram u_ram (
      .clk_i, .write_i(enable), .write_address_i(x[2:0]), .write_data_i({5{x}}),
      .read_i(x[7]), .read_address_i(x[5:3]), .read_data_o(read)
  );

  always_ff @(posedge clk_gated) begin
    divisor_q  <= x;
    quotient_o <= x / divisor_q;
  end

  always_ff @(posedge clk_i) begin
    if (enable) halves_o[8*x[0]+:8] <= x;
    if (x[1]) narrow_o <= enable;
  end

  for (genvar i = 0; i < 40; i++) begin : g_copy
    inverter u_used (.a(enable), .y(copies[i]), .same());
    inverter u_unused (.a(enable), .y(), .same());
  end

  if (Latches) begin : g_latch
    always_latch if (enable) held = x[0];
  end else begin : g_plain
    assign held = 1'b0;
  end
endmodule

// Each way in which the flow builds a product or a sum.
module arithmetic (
    input  logic [63:0] x,
    output logic [19:0] booth,
    output logic [11:0] unsigned_booth,
    output logic [15:0] narrow,
    output logic [15:0] multiples,
    output logic [ 5:0] ones,
    output logic [36:0] difference,
    output logic [ 1:0] less
);
  assign booth = $signed(x[63:44]) - 20'($signed(x[8:0])) * 20'($signed(x[16:9]));
  assign unsigned_booth = 12'(x[6:0]) * 12'(x[13:7]);
  assign narrow = 16'($signed(x[9:0])) * 16'($signed(x[12:10])) + 16'(x[20:13]) * 16'(x[22:21]);
  assign multiples = 16'(x[7:0]) * 16'd119 - 16'($signed(x[15:8])) * -16'sd6 + 16'd77;
  assign ones = 6'($countones(x[32:0]));
  assign difference = x[36:0] - 37'(x[63:37]);
  assign less = {x[12:0] < x[25:13], $signed(x[6:0]) < $signed(x[11:7])};
endmodule

module chooser (
    input  logic       clk_i,
    input  logic [3:0] a,
    input  logic [3:0] b,
    input  logic       takes_a,
    output logic [3:0] y
);
  always_ff @(posedge clk_i) y <= takes_a ? a : a & b;
endmodule

module adder #(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] a,
    output logic [Width-1:0] sum
);
  always_ff @(posedge clk_i) sum <= sum + a;
endmodule

module queue (
    input  logic            clk_i,
    input  logic [7:0]      x,
    output logic [3:0][4:0] words
);
  always_ff @(posedge clk_i) if (x[7]) words[x[6:5]] <= x[4:0];
endmodule

// Each column is written in a row of its own choice.
module ring (
    input  logic                 clk_i,
    input  logic [7:0]           x,
    output logic [1:0][1:0][3:0] words
);
  always_ff @(posedge clk_i) begin
    if (x[7]) for (int i = 0; i < 2; i++) if (x[5+i]) words[x[4]^i[0]][i] <= x[3:0];
  end
endmodule

// Constants at an instance's ports, and a long and a short adder.
module linked (
    input  logic        clk_i,
    input  logic [63:0] x,
    output logic [ 3:0] chosen,
    output logic [63:0] long_sum,
    output logic [ 7:0] short_sum
);
  chooser u_chooser (.clk_i, .a({2'b01, x[1:0]}), .b({x[3:2], x[4], 1'b1}), .takes_a(1'b0), .y(chosen));
  adder #(64) u_long (.clk_i, .a(x), .sum(long_sum));
  adder #(8) u_short (.clk_i, .a(x[7:0]), .sum(short_sum));
endmodule
