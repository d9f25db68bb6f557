// Rows x Columns PEs, the accumulator banks, and the crossbar that scatters the products. A bank
// serves the oldest step that wants it, and within a step the lowest-numbered PE. A step's elements
// come three cycles after `issue_i`; the sums that `take_i` asks for follow it by two.
//
// The crossbar stays in this module so that its ports can be arrays, which simulate fast.
`include "pkg/weft_checks.svh"
module weft_cartesian_array
  import weft_pkg::*, weft_cartesian_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Banks = 128,
    parameter int Ports = 8  // at most Banks
) (
    input logic clk_i,
    input logic clear_i,
    input logic test_enable_i,
    input logic free_running_i,
    input logic maximum_i,

    output logic                   slot_free_o,
    output logic                   idle_o,
    input  logic                   issue_i,
    input  logic [11:0]            lines_i,
    input  logic [11:0]            pixels_i,
    input  pe_state_e              delay_cause_i,
    input  element_t [Rows-1:0]    activations_i,
    input  element_t [Columns-1:0] weights_i,

    input  logic [4:0]       take_i,  // this many consecutive sums
    input  logic [11:0]      take_address_i,
    output sum_t [Ports-1:0] sums_o,

    output logic [8:0] additions_o,
    output tally_t     tally_o
);
  localparam int Pes = Rows * Columns;
  localparam int Depth = StepDepth;
  localparam int PeBits = index_bits(Pes);
  localparam int BankBits = index_bits(Banks);
  localparam int WordBits = $clog2(bank_words(Banks));

  pe_report_t reports[Rows][Columns];
  logic [3:0] consumed[Pes];
  logic [9:0] banks[Pes];
  logic [11:0] words[Pes];
  logic [17:0] products[Pes];
  logic [Pes-1:0] requests, adds, bank_grants[Banks];
  logic [2:0][Pes-1:0] age_planes;
  logic [BankBits-1:0][Pes-1:0] bank_planes;
  logic [PeBits-1:0][Pes-1:0] number_planes;
  element_t [Rows+Columns-1:0] elements;
  sum_t sums[Banks];

  logic [3:0] issued_q, published_q;
  logic [11:0] lines_q, pixels_q, take_bank, take_word, taken_bank;
  logic [Pes-1:0] grants;
  logic [Banks-1:0] adding;
  logic publish;

  weft_delay #(logic, CartesianElementCycles) u_publish (.data_i(issue_i), .data_o(publish), .*);
  weft_delay #(logic [11:0], CartesianUnloadCycles) u_taken_bank (
      .clk_i, .clear_i(1'b0), .data_i(take_bank), .data_o(taken_bank));

  assign elements = {weights_i, activations_i};
  assign take_bank = take_address_i % 12'(Banks);
  assign take_word = take_address_i / 12'(Banks);

  always_comb begin : progress
    logic [15:0] backlogs;
    backlogs = '0;
    for (int pe = 0; pe < Pes; pe++) backlogs = backlogs | 16'd1 << 4'(issued_q - consumed[pe]);
    slot_free_o = !backlogs[Depth];
    idle_o = backlogs == 16'd1;
  end

  for (genvar pe = 0; pe < Pes; pe++) begin : g_planes
    logic [2:0] age;

    assign age = 3'(published_q - consumed[pe] - 1'b1);
    for (genvar n = 0; n < 3; n++) begin : g_age
      assign age_planes[n][pe] = age[n];
    end
    for (genvar n = 0; n < BankBits; n++) begin : g_bank
      assign bank_planes[n][pe] = banks[pe][n];
    end
    for (genvar n = 0; n < PeBits; n++) begin : g_number
      assign number_planes[n][pe] = 1'(pe >> n);
    end
  end

  always_comb begin : gather_grants
    logic [Pes-1:0] granted;
    granted = '0;
    for (int bank = 0; bank < Banks; bank++) granted = granted | bank_grants[bank];
    grants = granted;
  end

  assign additions_o = 9'($countones(adding));

  always_ff @(posedge clk_i) begin
    if (issue_i) {lines_q, pixels_q} <= {lines_i, pixels_i};
    if (clear_i) begin
      {issued_q, published_q} <= '0;
    end else begin
      issued_q <= issued_q + 4'(issue_i);
      published_q <= published_q + 4'(publish);
    end
  end

  // Rows first, then columns.
  for (genvar reader = 0; reader < Rows + Columns; reader++) begin : g_operand
    element_t element;
    logic [Depth-1:0][15:0] values_q;  // padded, as an element is

    assign element = elements[reader];
    always_ff @(posedge clk_i) begin
      if (publish) values_q[published_q[2:0]] <= {6'd0, element.value != '0, element.value};
    end
  end

  for (genvar r = 0; r < Rows; r++) begin : g_row
    for (genvar c = 0; c < Columns; c++) begin : g_column
      pe_state_e state;
      logic intersected;

      assign reports[r][c] = {intersected, state};

      weft_cartesian_pe #(Banks) u_pe (
          .clk_i,
          .clear_i,
          .test_enable_i,
          .free_running_i,
          .publish_i(publish),
          .activation_i(g_operand[r].element),
          .weight_i(g_operand[Rows+c].element),
          .lines_i(lines_q),
          .pixels_i(pixels_q),
          .published_i(published_q),
          .consumed_o(consumed[r*Columns+c]),
          .a_values_i(g_operand[r].values_q),
          .b_values_i(g_operand[Rows+c].values_q),
          .delay_cause_i,
          .request_o(requests[r*Columns+c]),
          .bank_o(banks[r*Columns+c]),
          .word_o(words[r*Columns+c]),
          .adds_o(adds[r*Columns+c]),
          .grant_i(grants[r*Columns+c]),
          .product_o(products[r*Columns+c]),
          .state_o(state),
          .intersected_o(intersected)
      );
    end
  end

  weft_tally #(Rows, Columns) u_tally (.reports_i(reports), .*);

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    logic [PeBits-1:0] source, source_q;
    logic wraps, take;

    weft_bank_arbiter #(
        .Pes(Pes),
        .PeBits(PeBits),
        .BankBits(BankBits)
    ) u_arbiter (
        .bank_i(BankBits'(bank)),
        .requests_i(requests),
        .bank_planes_i(bank_planes),
        .age_planes_i(age_planes),
        .number_planes_i(number_planes),
        .grant_o(bank_grants[bank]),
        .source_o(source)
    );
    assign adding[bank] = |(bank_grants[bank] & adds);

    assign wraps = 12'(bank) < take_bank;
    // The address is X until the first take.
    assign take = take_i != '0 && 12'(bank) + (wraps ? 12'(Banks) : '0) - take_bank < 12'(take_i);
    always_ff @(posedge clk_i) if (adding[bank]) source_q <= source;

    weft_accumulator_bank #(
        .Words(bank_words(Banks))
    ) u_bank (
        .clk_i,
        .clear_i,
        .maximum_i,
        .add_i(adding[bank]),
        .take_i(take),
        .word_i(WordBits'(take ? take_word + 12'(wraps) : words[source])),
        .product_i(products[source_q]),
        .sum_o(sums[bank])
    );
  end

  for (genvar port = 0; port < Ports; port++) begin : g_port
    logic [11:0] bank;
    assign bank = taken_bank + 12'(port);
    assign sums_o[port] = sums[BankBits'(bank < 12'(Banks) ? bank : bank - 12'(Banks))];
  end

  `WEFT_ASSERT(take_i == '0 || idle_o, "sums are taken while products are still on their way")
  `WEFT_STAGES(CartesianQueueCycles, 1)
endmodule
