// The AXI4-Lite port: control, status, the descriptor and the counters (docs/registers.md).
// No output depends on an input in the same cycle.
module weft_registers
  import weft_pkg::*;
#(
    parameter build_t Build = '0
) (
    input logic clk_i,
    input logic rst_ni,
    input logic test_enable_i,

    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [11:0] s_axil_awaddr,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    input  logic [31:0] s_axil_wdata,
    input  logic [3:0]  s_axil_wstrb,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    output logic [1:0]  s_axil_bresp,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    input  logic [11:0] s_axil_araddr,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready,
    output logic [31:0] s_axil_rdata,
    output logic [1:0]  s_axil_rresp,

    output descriptor_t descriptor_o,
    input  logic        take_i,  // the list's next descriptor
    input  descriptor_t next_i,
    output list_t       list_o,
    input  list_index_t position_i,
    output logic        start_o,  // of a job or a list
    output logic        start_list_o,
    output logic        abort_o,
    output logic        busy_o,
    output logic        awake_o,  // the core needs its clock
    output logic        irq_o,
    input  logic        finish_i,
    input  outcome_e    outcome_i,
    output logic        counter_read_o,  // in at most one cycle of three
    output logic [5:0]  counter_index_o,
    input  logic [63:0] counter_i
);
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic write_q, read_q, done_q, interrupt_enable_q, descriptor_access_q, clk_descriptor;
  outcome_e outcome_q;
  logic [11:0] write_offset_q, read_offset_q;
  logic [31:0] write_data_q, read_data_q, descriptor_data;
  logic [3:0] write_strobes_q;
  logic [ClearingCycles-1:0] clearing_q;
  logic write_low_byte, write_one, write_descriptor, write_list;

  assign s_axil_awready = write_q;
  assign s_axil_wready = write_q;
  assign s_axil_arready = !read_q && !s_axil_rvalid;
  assign s_axil_rdata = s_axil_rvalid ? read_data_q | descriptor_data : '0;
  assign s_axil_rresp = Okay;

  assign write_low_byte = write_q && write_strobes_q[0];
  assign write_descriptor = write_q && write_offset_q >= DescriptorBase
      && write_offset_q < CounterBase;
  assign write_list = write_q && write_offset_q >= RegListAddress && write_offset_q <= RegArenaBase;
  assign write_one = write_low_byte && write_data_q[0];
  assign start_list_o = write_one && write_offset_q == RegStartList && !busy_o;
  assign start_o = start_list_o || (write_one && write_offset_q == RegStart && !busy_o);
  assign irq_o = done_q && interrupt_enable_q;
  assign awake_o = busy_o || clearing_q != '0;
  assign counter_read_o = read_q;
  assign counter_index_o = read_offset_q[8:3];

  // The descriptor holds over a thousand bits, and none changes during a job.
  weft_clock_gate u_descriptor_gate (
      .clk_i,
      .enable_i(descriptor_access_q || take_i),
      .test_enable_i,
      .clk_o(clk_descriptor)
  );

  logic reset_q;  // the descriptor's clock starts a cycle late, so its reset does too

  weft_descriptor_file u_descriptor_file (
      .clk_i(clk_descriptor),
      .rst_ni(!reset_q),
      .write_i(write_descriptor && !busy_o),
      .write_offset_i(write_offset_q),
      .write_data_i(write_data_q),
      .write_strobes_i(write_strobes_q),
      .read_i(read_q),
      .read_offset_i(read_offset_q),
      .read_data_o(descriptor_data),
      .take_i,
      .next_i,
      .descriptor_o
  );

  logic [31:0] list_data;

  weft_list_file u_list_file (
      .clk_i(clk_descriptor),
      .rst_ni(!reset_q),
      .write_i(write_list && !busy_o),
      .write_offset_i(write_offset_q),
      .write_data_i(write_data_q),
      .write_strobes_i(write_strobes_q),
      .read_offset_i(read_offset_q),
      .read_data_o(list_data),
      .list_o
  );

  logic begin_write, begin_read;
  assign begin_write = s_axil_awvalid && s_axil_wvalid && !write_q && !s_axil_bvalid;
  assign begin_read = s_axil_arvalid && s_axil_arready;

  always_ff @(posedge clk_i) begin : bus
    reset_q <= !rst_ni;
    descriptor_access_q <= !rst_ni || begin_write || begin_read;
    // The idle core also follows the descriptor, so a write wakes it.
    clearing_q <= ClearingCycles'({clearing_q, !rst_ni || begin_write || busy_o});
    write_q <= rst_ni && begin_write;
    read_q <= rst_ni && begin_read;
    s_axil_bvalid <= rst_ni && (write_q || (s_axil_bvalid && !s_axil_bready));
    s_axil_rvalid <= rst_ni && (read_q || (s_axil_rvalid && !s_axil_rready));
    if (begin_write) begin
      write_offset_q <= s_axil_awaddr & ~12'd3;
      write_data_q <= s_axil_wdata;
      write_strobes_q <= s_axil_wstrb;
    end
    if (begin_read) read_offset_q <= s_axil_araddr & ~12'd3;
    if (!rst_ni) s_axil_bresp <= Okay;
    else if (write_q) s_axil_bresp <= (write_descriptor || write_list) && busy_o ? SlaveError : Okay;
    if (read_q) begin
      case (read_offset_q)
        RegIdentity: read_data_q <= 32'h5745_4654;
        RegArray: read_data_q <= {8'd0, Build.dataflow, 8'(Build.columns), 8'(Build.rows)};
        RegStatus: read_data_q <= {25'd0, outcome_q, 2'd0, done_q, busy_o};
        RegInterruptEnable: read_data_q <= 32'(interrupt_enable_q);
        RegVersion: read_data_q <= DescriptorVersion;
        RegBufferBytes: read_data_q <= Build.buffer_bytes;
        RegBusBytes: read_data_q <= Build.bus_bytes;
        RegEngineSizes:
        read_data_q <= {16'(Build.banks), 8'(Build.intersect_depth), 8'(Build.intersect_window)};
        RegPosition: read_data_q <= 32'(position_i);
        default:
        if (read_offset_q[11:9] != CounterBase[11:9]) read_data_q <= list_data;
        else read_data_q <= read_offset_q[2] ? counter_i[63:32] : counter_i[31:0];
      endcase
    end
  end

  always_ff @(posedge clk_i) begin : job
    if (write_low_byte) begin
      if (write_offset_q == RegInterruptEnable) interrupt_enable_q <= write_data_q[0];
      if (write_offset_q == RegStatus && write_data_q[1]) done_q <= 1'b0;
    end
    if (!rst_ni || start_o) begin
      busy_o <= rst_ni;
      done_q <= 1'b0;
      outcome_q <= OutcomeOk;
    end else if (busy_o && finish_i) begin
      busy_o <= 1'b0;
      done_q <= 1'b1;
      outcome_q <= outcome_i;
    end
    abort_o <= busy_o && (abort_o || (write_one && write_offset_q == RegAbort));
    if (!rst_ni) interrupt_enable_q <= 1'b0;
  end
endmodule
