// The reads of single beats, which share ID 1 and so come back in the order in which they went. The
// finisher's table goes before all others, and a residual before a pointer.
module weft_beat_reads
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int ByteBits = $clog2(BusBytes)
) (
    input logic        clk_i,
    input logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input descriptor_t job_i,

    input  residual_request_t residual_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output finisher_reply_t   finisher_o,

    input  logic                 pointer_valid_i,
    output logic                 pointer_ready_o,
    input  logic [31-ByteBits:0] pointer_beat_i,
    output logic                 pointers_arrive_o,

    output logic                 valid_o,
    input  logic                 ready_i,
    output logic [31-ByteBits:0] beat_o,
    input  logic                 arrives_i
);
  localparam int BeatBits = 32 - ByteBits;
  localparam int TableBits = $clog2(TableEntries / BusBytes);
  localparam int StartBits = $clog2(TableStartCycles + 1);
  localparam int TagBits = $clog2(2 * queued_runs(BusBytes) + finisher_beats(BusBytes));

  logic [StartBits-1:0] waited_q;
  logic [TableBits:0] table_asked_q, table_arrived_q;
  logic [2**TagBits-1:0] is_residual_q;  // of each read in flight but the table's
  logic [TagBits-1:0] asked_q, arrived_q;
  logic started, asks_table, lacks_table, other_arrives, residual_arrives;

  assign started = waited_q == StartBits'(TableStartCycles);
  assign asks_table = job_i.has_table && started && !table_asked_q[TableBits];
  assign lacks_table = job_i.has_table && !table_arrived_q[TableBits];
  assign other_arrives = arrives_i && !lacks_table;
  assign residual_arrives = job_i.adds_residual && other_arrives && is_residual_q[arrived_q];

  assign valid_o = asks_table || residual_i.valid || pointer_valid_i;
  assign beat_o = asks_table ? job_i.table_address[31:ByteBits] + BeatBits'(table_asked_q)
      : residual_i.valid ? residual_i.beat[BeatBits-1:0] : pointer_beat_i;
  assign pointer_ready_o = ready_i && !asks_table && !residual_i.valid;
  assign pointers_arrive_o = other_arrives && !residual_arrives;
  assign finisher_o = '{
          granted: ready_i && !asks_table,
          residual_arrives: residual_arrives,
          lacks_table: lacks_table,
          table_arrives: arrives_i && lacks_table,
          table_beat: 6'(table_arrived_q[TableBits-1:0])
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {waited_q, table_asked_q, table_arrived_q, asked_q, arrived_q} <= '0;
    end else begin
      if (lacks_table) begin
        if (!started) waited_q <= waited_q + 1'b1;
        if (asks_table && ready_i) table_asked_q <= table_asked_q + 1'b1;
        if (arrives_i) table_arrived_q <= table_arrived_q + 1'b1;
      end
      if (job_i.adds_residual) begin
        if (valid_o && ready_i && !asks_table) begin
          is_residual_q[asked_q] <= residual_i.valid;
          asked_q <= asked_q + 1'b1;
        end
        if (other_arrives) arrived_q <= arrived_q + 1'b1;
      end
    end
  end
endmodule
