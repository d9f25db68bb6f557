// A small system: a PicoRV32 core, Weft, a RAM that they share, and a UART. board.h has the same
// addresses for the firmware.
module soc #(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int UartBitCycles = 4
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    output logic       uart_o,
    output logic       trapped_o,
    output logic       exited_o,  // the firmware has written its exit status
    output logic [7:0] exit_status_o
);
  localparam int BusBytes = weft_pkg::BusBytes;
  localparam int WeftInterrupt = 3;  // the core keeps the lower ones for itself
  localparam logic [3:0] RamRegion = 4'h0, WeftRegion = 4'h4, BoardRegion = 4'h8;
  localparam logic [7:0] UartOffset = 8'h00, ExitOffset = 8'h04;

  // The core's own bus. A request stays until it is answered.
  logic valid, ready, irq;
  logic [31:0] address, write_data, read_data, ram_data, weft_data;
  logic [3:0] strobes;
  logic to_ram, to_weft, to_board, to_uart, ram_ready, weft_ready, uart_ready;

  assign to_ram = valid && address[31:28] == RamRegion;
  assign to_weft = valid && address[31:28] == WeftRegion;
  assign to_board = valid && address[31:28] == BoardRegion;
  assign to_uart = to_board && address[7:0] == UartOffset;
  assign ready = to_ram ? ram_ready : to_weft ? weft_ready : to_uart ? uart_ready : valid;
  assign read_data = to_weft ? weft_data : ram_data;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) exited_o <= 1'b0;
    else if (to_board && address[7:0] == ExitOffset)
      {exited_o, exit_status_o} <= {1'b1, write_data[7:0]};
  end

  logic s_axil_awvalid, s_axil_awready, s_axil_wvalid, s_axil_wready, s_axil_bvalid, s_axil_bready;
  logic s_axil_arvalid, s_axil_arready, s_axil_rvalid, s_axil_rready;
  logic [31:0] s_axil_wdata, s_axil_rdata;
  logic [3:0] s_axil_wstrb;

  logic m_axi_arvalid, m_axi_arready, m_axi_arid, m_axi_rvalid, m_axi_rready, m_axi_rid, m_axi_rlast;
  logic m_axi_awvalid, m_axi_awready, m_axi_awid, m_axi_wvalid, m_axi_wready, m_axi_wlast;
  logic m_axi_bvalid, m_axi_bready, m_axi_bid;
  logic [31:0] m_axi_araddr, m_axi_awaddr;
  logic [7:0] m_axi_arlen;
  logic [1:0] m_axi_rresp, m_axi_bresp;
  logic [8*BusBytes-1:0] m_axi_rdata, m_axi_wdata;
  logic [BusBytes-1:0] m_axi_wstrb;

  /* verilator lint_off PINMISSING */  // outputs that this system has no use for
  /* verilator lint_off PINCONNECTEMPTY */
  picorv32 #(
      .BARREL_SHIFTER(1),
      .ENABLE_FAST_MUL(1),
      .ENABLE_DIV(1),
      .ENABLE_IRQ(1),
      .LATCHED_IRQ(0)
  ) u_core (
      .clk(clk_i),
      .resetn(rst_ni),
      .trap(trapped_o),
      .mem_valid(valid),
      .mem_ready(ready),
      .mem_addr(address),
      .mem_wdata(write_data),
      .mem_wstrb(strobes),
      .mem_rdata(read_data),
      .pcpi_wr(1'b0),
      .pcpi_rd('0),
      .pcpi_wait(1'b0),
      .pcpi_ready(1'b0),
      .irq(32'(irq) << WeftInterrupt)
  );

  picorv32_axi_adapter u_adapter (
      .clk(clk_i),
      .resetn(rst_ni),
      .mem_valid(to_weft),
      .mem_instr(1'b0),
      .mem_ready(weft_ready),
      .mem_addr(address),
      .mem_wdata(write_data),
      .mem_wstrb(strobes),
      .mem_rdata(weft_data),
      .mem_axi_awvalid(s_axil_awvalid),
      .mem_axi_awready(s_axil_awready),
      .mem_axi_wvalid(s_axil_wvalid),
      .mem_axi_wready(s_axil_wready),
      .mem_axi_wdata(s_axil_wdata),
      .mem_axi_wstrb(s_axil_wstrb),
      .mem_axi_bvalid(s_axil_bvalid),
      .mem_axi_bready(s_axil_bready),
      .mem_axi_arvalid(s_axil_arvalid),
      .mem_axi_arready(s_axil_arready),
      .mem_axi_rvalid(s_axil_rvalid),
      .mem_axi_rready(s_axil_rready),
      .mem_axi_rdata(s_axil_rdata)
  );

  weft_top #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_weft (
      .test_enable_i(1'b0),
      .irq_o(irq),
      .s_axil_awaddr(address[11:0]),
      .s_axil_araddr(address[11:0]),
      .s_axil_bresp(),
      .s_axil_rresp(),
      .m_axi_arsize(),
      .m_axi_arburst(),
      .m_axi_awlen(),
      .m_axi_awsize(),
      .m_axi_awburst(),
      .*
  );
  /* verilator lint_on PINCONNECTEMPTY */
  /* verilator lint_on PINMISSING */

  soc_ram #(.BusBytes(BusBytes)) u_ram (
      .valid_i(to_ram),
      .ready_o(ram_ready),
      .address_i(address),
      .strobes_i(strobes),
      .data_i(write_data),
      .data_o(ram_data),
      .*
  );

  soc_uart #(UartBitCycles) u_uart (
      .valid_i(to_uart),
      .ready_o(uart_ready),
      .data_i(write_data[7:0]),
      .line_o(uart_o),
      .*
  );
endmodule
