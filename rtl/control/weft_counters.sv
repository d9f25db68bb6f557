// The counters of a job or a list, of 64 bits. Only a counter's low bits have an adder. Their carry
// waits in a flip-flop for the one incrementer of all the high bits, which also adds it to what the
// host reads.
module weft_counters
  import weft_pkg::*;
#(
    parameter int Pes = 1,
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic clk_i,
    input logic rst_ni,
    input logic start_i,
    input logic busy_i,
    input logic running_i,  // a job; a list is busy between its jobs too

    input activity_t activity_i,
    input traffic_t  load_traffic_i,
    input traffic_t  store_traffic_i,
    input logic      decoder_was_busy_i,
    input logic      read_beat_i,
    input logic      write_beat_i,
    input logic      drain_busy_i,
    input logic      packer_busy_i,

    input  logic        read_i,  // in at most one cycle of three
    input  logic [5:0]  index_i,
    output logic [63:0] value_o
);
  // Carries are further apart than a round of the incrementer, with the host's reads, can take.
  localparam int LowBits = $bits(amount_t) + $clog2(2 * CounterCount);
  typedef logic [$clog2(CounterCount)-1:0] index_t;

  logic [LowBits-1:0] lows[CounterCount];
  logic [63:LowBits] highs[CounterCount], high;
  logic [CounterCount-1:0] carries;
  index_t turn_q, chosen;
  amount_t amounts[CounterCount];  // what this cycle adds
  // Traffic settles late in its cycle, so it is added in the next, as a tally is.
  traffic_t engine_traffic_q, other_traffic_q, traffic;
  logic clear, takes_carry, was_running_q, was_between_q;

  assign clear = start_i || !rst_ni;
  assign traffic = engine_traffic_q + other_traffic_q;  // no field carries into the next
  assign takes_carry = carries != '0 && !read_i;
  assign chosen = read_i ? index_t'(index_i) : turn_q;
  assign high = highs[chosen] + $bits(high)'(carries[chosen]);
  assign value_o = index_i < 6'(CounterCount) ? {high, lows[index_t'(index_i)]} : '0;

  always_comb begin
    amounts[CounterCycles] = amount_t'(busy_i);
    amounts[CounterBytesRead] = busy_i && read_beat_i ? amount_t'(BusBytes) : '0;
    amounts[CounterBytesWritten] = running_i && write_beat_i ? amount_t'(BusBytes) : '0;
    amounts[CounterBusyCyclesDrain] = amount_t'(running_i && drain_busy_i);
    amounts[CounterBusyCyclesPacker] = amount_t'(running_i && packer_busy_i);
    amounts[CounterBytesMetadata] = traffic.metadata;
    amounts[CounterBytesPartial] = traffic.partial;
    amounts[CounterBufferBytesRead] = traffic.buffer_read;
    amounts[CounterBufferBytesWritten] = traffic.buffer_written;
    amounts[CounterIntersections] = was_running_q ? amount_t'(activity_i.tally.intersections) : '0;
    amounts[CounterBusyCyclesDecoder] = amount_t'(decoder_was_busy_i);
    for (int state = 0; state < PeStateCount; state++) begin
      amounts[CounterPeCyclesUseful+state] =
          was_running_q ? amount_t'(activity_i.tally.states[state]) : '0;
    end
    if (was_between_q) amounts[CounterPeCyclesControl] = amount_t'(Pes);
  end

  for (genvar index = 0; index < CounterCount; index++) begin : g_counter
    logic [LowBits:0] sum;
    logic [LowBits-1:0] low_q;
    logic [63:LowBits] high_q;
    logic carry_q, has_turn;

    assign sum = {1'b0, low_q} + $bits(sum)'(amounts[index]);
    assign has_turn = takes_carry && turn_q == index_t'(index);
    assign lows[index] = low_q;
    assign highs[index] = high_q;
    assign carries[index] = carry_q;

    always_ff @(posedge clk_i) begin
      if (clear || amounts[index] != '0) low_q <= clear ? '0 : sum[LowBits-1:0];
      if (clear || has_turn || sum[LowBits]) carry_q <= !clear && sum[LowBits];
      if (clear || has_turn) high_q <= clear ? '0 : high;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear || takes_carry) begin
      turn_q <= clear || turn_q == index_t'(CounterCount - 1) ? '0 : turn_q + 1'b1;
    end
    was_running_q <= running_i && !clear;
    was_between_q <= busy_i && !running_i && !clear;
    engine_traffic_q <= running_i && !clear ? activity_i.traffic : '0;
    other_traffic_q <= running_i && !clear ? load_traffic_i + store_traffic_i : '0;
  end
endmodule
