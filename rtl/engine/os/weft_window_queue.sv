// The last few windows of one PE row or column, which its PEs read at their own pace. A window is
// cut from the two buffer words two cycles after `fetched_i`, and shows in the cycle after that.
`include "pkg/weft_checks.svh"
module weft_window_queue
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Depth = 8,
    parameter bit Wide = 1,  // it can hold probabilities
    parameter int Window = Slice
) (
    input logic clk_i,
    input logic skip_i,

    input logic   fetched_i,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input fetch_t fetch_i,
    input lanes_t cover_i,  // the lanes that the dense loop nest visits

    input logic                         waiting_i,  // fetched_i, a cycle later
    input issue_t                       arriving_i,  // and two cycles later, with all that follows
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [index_bits(Depth)-1:0] slot_i,
    input word_t                        even_word_i,
    input word_t                        odd_word_i,
    input probabilities_t               probabilities_i,
    input lanes_t                       allowed_i,  // those of them that no mask rules out

    /* verilator tracing_off */
    output payload_t [Depth*Window-1:0] high_bytes_o,
    output payload_t [Depth*Window-1:0] payloads_o,
    /* verilator tracing_on */
    output logic [Depth*Window-1:0]     nonzero_o,
    output logic [Depth*Window-1:0] work_o,  // lanes that take a cycle, if the other side agrees
    output logic [Depth-1:0]            covered_o
);
  localparam int Lanes = Window < Slice ? Window : Slice;  // that one fetch brings

  logic [31:0] from, to;  // their first, in the slice and in the queue
  logic wide;  // the window is probabilities
  logic continues;  // a window that is wider than a slice
  logic [5:0] address_1_q, address_2_q;
  lanes_t lanes_1_q, lanes_2_q, cover_1_q, cover_2_q;

  // The ports byte by byte would slow every traced build, so traces show them slot by slot.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Depth-1:0][8*Window-1:0] slot_payloads, slot_high_bytes;
  /* verilator lint_on UNUSEDSIGNAL */
  assign slot_payloads = payloads_o;
  assign slot_high_bytes = high_bytes_o;

  assign wide = Wide && arriving_i.probabilities;
  assign from = Window < Slice ? Lanes * 32'(arriving_i.part) : '0;
  assign to = Window * 32'(slot_i) + (Window > Slice ? Lanes * 32'(arriving_i.part) : '0);
  assign continues = Window > Slice && arriving_i.part != '0;

  function automatic word_t bytes_of(input int high);
    for (int key = 0; key < Slice; key++) bytes_of[8*key+:8] = probabilities_i[key][8*high+:8];
  endfunction

  if (Wide) begin : g_wide
    always_ff @(posedge clk_i) begin
      if (arriving_i.fetched && wide)
          high_bytes_o[to+:Lanes] <= (8 * Lanes)'(bytes_of(1) >> 8 * from);
    end
  end else begin : g_narrow
    assign high_bytes_o = '0;
  end

  always_ff @(posedge clk_i) begin
    if (arriving_i.fetched) begin : cut
      word_t window;
      logic [31:0] nonzero, part, visited;
      visited = wide ? cover_2_q & allowed_i : cover_2_q;
      window = 256'((address_2_q[5] ? {even_word_i, odd_word_i} : {odd_word_i, even_word_i})
          >> {address_2_q[4:0], 3'b000});
      for (int quad = 0; quad < 8; quad++) begin
        part = window[32*quad+:32] & lane_bits(lanes_2_q[4*quad+:4]);
        window[32*quad+:32] = part;
        if (wide && cover_2_q[0]) begin
          window[32*quad+:32] = 32'(bytes_of(0) >> 32 * quad);
          part = 32'((bytes_of(0) | bytes_of(1)) >> 32 * quad);
        end
        nonzero[4*quad+:4] = {|part[31:24], |part[23:16], |part[15:8], |part[7:0]};
      end
      if (Window > Slice && !continues) work_o[to+:Window] <= '0;
      payloads_o[to+:Lanes] <= window[8*from+:8*Lanes];
      nonzero_o[to+:Lanes] <= nonzero[from+:Lanes];
      work_o[to+:Lanes] <= skip_i ? nonzero[from+:Lanes] : visited[from+:Lanes];
      covered_o[slot_i] <= visited[from+:Lanes] != '0 || (continues && covered_o[slot_i]);
    end
    if (waiting_i) begin
      address_2_q <= address_1_q;
      lanes_2_q <= lanes_1_q;
      cover_2_q <= cover_1_q;
    end
    if (fetched_i) begin
      address_1_q <= fetch_i.address[5:0];
      lanes_1_q <= fetch_i.lanes;
      cover_1_q <= cover_i;
    end
  end

  `WEFT_STAGES(BufferReadCycles, 2)
  `WEFT_STAGES(OsQueueCycles, 1)
endmodule
