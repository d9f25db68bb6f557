// The job's counters.
module weft_counters
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic clk_i,
    input logic rst_ni,
    input logic start_i,
    input logic busy_i,

    input activity_t activity_i,
    input traffic_t  load_traffic_i,
    input traffic_t  store_traffic_i,
    input logic      decoder_was_busy_i,
    input logic      read_beat_i,
    input logic      write_beat_i,
    input logic      drain_busy_i,
    input logic      packer_busy_i,

    input  logic [5:0]  index_i,
    output logic [63:0] value_o
);
  logic [63:0] value_q[CounterCount];
  amount_t amounts[CounterCount];  // what this cycle adds
  traffic_t traffic_q;  // it settles late in its cycle, so it is added in the next, as a tally is
  logic clear, was_busy_q;

  assign clear = start_i || !rst_ni;
  assign value_o = index_i < 6'(CounterCount) ? value_q[index_i[$clog2(CounterCount)-1:0]] : '0;

  always_comb begin
    amounts[CounterCycles] = amount_t'(busy_i);
    amounts[CounterBytesRead] = busy_i && read_beat_i ? amount_t'(BusBytes) : '0;
    amounts[CounterBytesWritten] = busy_i && write_beat_i ? amount_t'(BusBytes) : '0;
    amounts[CounterBusyCyclesDrain] = amount_t'(busy_i && drain_busy_i);
    amounts[CounterBusyCyclesPacker] = amount_t'(busy_i && packer_busy_i);
    amounts[CounterBytesMetadata] = traffic_q.metadata;
    amounts[CounterBytesPartial] = traffic_q.partial;
    amounts[CounterBufferBytesRead] = traffic_q.buffer_read;
    amounts[CounterBufferBytesWritten] = traffic_q.buffer_written;
    amounts[CounterIntersections] = was_busy_q ? amount_t'(activity_i.tally.intersections) : '0;
    amounts[CounterBusyCyclesDecoder] = amount_t'(decoder_was_busy_i);
    for (int state = 0; state < PeStateCount; state++) begin
      amounts[CounterPeCyclesUseful+state] =
          was_busy_q ? amount_t'(activity_i.tally.states[state]) : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    for (int index = 0; index < CounterCount; index++) begin
      value_q[index] <= clear ? '0 : value_q[index] + 64'(amounts[index]);
    end
    was_busy_q <= busy_i && !clear;
    // No field carries into the next.
    traffic_q <= busy_i && !clear ? activity_i.traffic + load_traffic_i + store_traffic_i : '0;
  end
endmodule
