// What the roller must not get wrong: a count of instances that is no multiple of eight, gated
// clocks, chains from instance to instance, tables, RAMs, wide values, early returns and reports;
// asynchronous resets, selects that overhang, unpacked structs, queues, and jumps inside expressions.
module design_cell #(
    parameter int Place = 0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [31:0] data_i,
    input  logic [ 7:0] mode_i,
    input  logic [15:0] before_i,
    output logic [15:0] chained_o,
    output logic [15:0] state_o,
    output logic [31:0] sum_o
);
  logic [15:0] table_q[5], next;
  logic [7:0] bytes_q[20];
  logic [95:0] wide_q;
  logic [31:0] words[256], word_q;
  logic signed [8:0] small_q;
  logic [2:0] index;
  logic [4:0] found;
  logic enable, clk_gated;
  logic [7:0] overhung_q, steps_q, queue[$];
  struct {logic [7:0] word, index;} pair;

  function automatic logic [4:0] first_one(logic [15:0] bits);
    for (int i = 0; i < 16; i++) if (bits[i]) return 5'(i);
    return 5'd16;
  endfunction

  // Too long to be unrolled.
  function automatic logic [7:0] steps(logic [15:0] bits);
    logic [7:0] total = 0;
    for (int i = 0; i < 100; i++) begin
      if (bits[i%16]) continue;
      total += 8'(i);
      if (total > 50) break;
    end
    return total;
  endfunction

  assign index = 3'(state_o % 5);
  assign found = first_one(state_o & data_i[15:0]);
  assign chained_o = before_i + state_o;

  always_comb begin
    next = state_o;
    if (mode_i[0]) next ^= table_q[index];
    if (mode_i[1] && state_o[3]) next += 16'($countones(data_i ^ 32'(Place)));
    else if (mode_i[2]) next = {next[14:0], next[15]} - 16'(bytes_q[{1'b0, state_o[7:4]}]);
    if (mode_i[3]) next += 16'(found) + {steps_q, overhung_q};
  end

  always_latch if (!clk_i) enable = state_o[0] && mode_i[4] || clear_i;
  assign clk_gated = clk_i && enable;

  always_ff @(posedge clk_gated) begin
    small_q <= clear_i ? '0 : 9'(next);
    sum_o <= clear_i ? '0 : sum_o + 32'(small_q) * 32'($signed(data_i[7:0])) + (word_q ^ wide_q[71:40]);
  end

  always_ff @(posedge clk_i) overhung_q[data_i[2:0]+:4] <= state_o[3:0];

  always_ff @(posedge clk_i or posedge clear_i)
    if (clear_i) steps_q <= '0;
    else if (mode_i[6]) steps_q <= steps_q + steps(state_o);

  if (Place == 0) begin : g_behavioural
    always @(posedge clk_i) begin
      if (clear_i) pair.index = 0;
      else if (mode_i[1]) pair.index += 1;
      pair.word = state_o[7:0] + pair.index;
      if (mode_i[2]) queue.push_back(pair.word);
      if (queue.size() > 3) $display("the queue gave %0d", queue.pop_front());
    end
  end

  always_ff @(posedge clk_i) begin
    state_o <= clear_i ? 16'(Place * 2477) : next;
    if (mode_i[5]) table_q[index] <= data_i[23:8] + before_i;
    if (mode_i[5]) bytes_q[5'(data_i[12:8]%20)] <= state_o[7:0];
    if (mode_i[6]) wide_q <= {wide_q[79:0], state_o} ^ wide_q >> state_o[5:0];
    if (mode_i[7] && state_o[1]) words[data_i[7:0]] <= {state_o, chained_o};
    word_q <= words[data_i[15:8]];
    if (!clear_i && data_i[31:27] == 5'(Place)) $display("cell %0d has %0d", Place, state_o);
  end
endmodule

module weft_sim_top (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [31:0] data_i,
    input  logic [ 7:0] mode_i,
    output logic [31:0] digest_o
);
  localparam int Cells = 19;

  logic [31:0] data_q, sums[Cells];
  logic [15:0] states[Cells];
  logic [7:0] mode_q;
  logic clear_q;

  always_ff @(posedge clk_i) {clear_q, data_q, mode_q} <= {clear_i, data_i, mode_i};

  for (genvar i = 0; i < Cells; i++) begin : g_cell
    logic [15:0] earlier, chained;

    if (i == 0) begin : g_first
      assign earlier = data_q[15:0];
    end else begin : g_later
      assign earlier = g_cell[i-1].chained;
    end

    design_cell #(i) u_cell (
        .clk_i,
        .clear_i(clear_q),
        .data_i(data_q),
        .mode_i(mode_q),
        .before_i(earlier),
        .chained_o(chained),
        .state_o(states[i]),
        .sum_o(sums[i])
    );
  end

  always_comb begin
    digest_o = 32'(g_cell[Cells-1].chained);
    for (int i = 0; i < Cells; i++) digest_o = digest_o * 31 + sums[i] + 32'(states[i]);
  end
endmodule
