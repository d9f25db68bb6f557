// Weft: a sparse tensor accelerator with an AXI4-Lite control port and an AXI4 memory port.
// One clock, and a synchronous reset that must last at least two cycles.
//
//     list -> registers -> operator -> block queues -+----------+---------+
//      ^                                             v          v         v
//     descriptor fetch <------------- AXI read -> loader -> engine -> storer -> write port -> AXI write
module weft_top #(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Dataflow = 0,  // one of weft_pkg::Dataflow*
    parameter int Banks = 2 * Rows * Columns,  // of accumulators, where an engine has them
    parameter int IntersectWindow = weft_pkg::Window,  // coordinates intersected at once, likewise
    parameter int IntersectDepth = weft_pkg::WindowDepth,  // windows in each queue, likewise
    parameter int BufferBytes = weft_pkg::BufferBytes,  // in a half of each operand buffer
    parameter int BusBytes = weft_pkg::BusBytes  // of the memory port's data
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic test_enable_i,  // opens every clock gate, for scan
    output logic irq_o,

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

    output logic                  m_axi_arvalid,
    input  logic                  m_axi_arready,
    output logic                  m_axi_arid,
    output logic [31:0]           m_axi_araddr,
    output logic [7:0]            m_axi_arlen,
    output logic [2:0]            m_axi_arsize,
    output logic [1:0]            m_axi_arburst,
    input  logic                  m_axi_rvalid,
    output logic                  m_axi_rready,
    input  logic                  m_axi_rid,
    input  logic [8*BusBytes-1:0] m_axi_rdata,
    input  logic [1:0]            m_axi_rresp,
    input  logic                  m_axi_rlast,
    output logic                  m_axi_awvalid,
    input  logic                  m_axi_awready,
    output logic                  m_axi_awid,
    output logic [31:0]           m_axi_awaddr,
    output logic [7:0]            m_axi_awlen,
    output logic [2:0]            m_axi_awsize,
    output logic [1:0]            m_axi_awburst,
    output logic                  m_axi_wvalid,
    input  logic                  m_axi_wready,
    output logic [8*BusBytes-1:0] m_axi_wdata,
    output logic [BusBytes-1:0]   m_axi_wstrb,
    output logic                  m_axi_wlast,
    input  logic                  m_axi_bvalid,
    output logic                  m_axi_bready,
    input  logic                  m_axi_bid,
    input  logic [1:0]            m_axi_bresp
);
  import weft_pkg::*;

  if (Rows < 1 || Rows > MaxSide || Columns < 1 || Columns > MaxSide) begin : g_bad_array
    $fatal(1, "Rows and Columns must lie between 1 and 16");
  end
  if (Dataflow < 0 || Dataflow > 255) begin : g_bad_dataflow
    $fatal(1, "Dataflow must be one of the codes of weft_pkg::dataflow_e");
  end
  if (!is_power_of_two_within(BufferBytes, MinBufferBytes, MaxBufferBytes)) begin : g_bad_buffer
    $fatal(1, "BufferBytes must be a power of two from 4096 to 65536");
  end
  if (!is_power_of_two_within(BusBytes, MinBusBytes, MaxBusBytes)) begin : g_bad_bus
    $fatal(1, "BusBytes must be a power of two from 4 to 64");
  end

  localparam build_t Build = '{
      dataflow: dataflow_e'(Dataflow),
      rows: int'(Rows),
      columns: int'(Columns),
      banks: int'(Banks),
      intersect_window: int'(IntersectWindow),
      intersect_depth: int'(IntersectDepth),
      buffer_bytes: int'(BufferBytes),
      bus_bytes: int'(BusBytes)
  };
  localparam traits_t Traits = weft_engine_pkg::traits_of(Build);

  descriptor_t descriptor, job;
  logic clk_core, awake, counter_read;
  logic start, busy, clear, abort, finish, engine_accepts, refused, too_few_results;
  outcome_e outcome;
  logic [5:0] counter_index;
  logic [63:0] counter;

  list_t list;
  list_index_t position;
  descriptor_t next_descriptor;
  outcome_e job_outcome;
  logic start_list, host_aborts, walks, running, job_finish;
  logic fetch, fetching, fetch_failed, take;
  read_request_t load_request, relocated_request;
  logic load_request_valid, load_request_ready, load_rvalid;
  logic [31:0] write_address;

  block_t block;
  load_block_t load_block;
  tile_block_t tile_block;
  drain_block_t drain_block;
  write_block_t write_block;
  logic block_valid, load_valid, tile_valid, drain_valid, write_valid;
  logic block_ready, load_ready, tile_ready, drain_ready, write_ready;

  fill_t fill;
  logic [8*line_bytes(BusBytes)-1:0] fill_data;
  loads_t loads;
  buffers_t engine_take, storer_take;
  logic take_summary;
  load_status_t load_status;

  logic owed;
  drain_t drain;
  sum_t [Traits.drain_filters-1:0][Traits.strip_pixels-1:0] sums;
  attention_request_t attention_request;
  attention_reply_t attention_reply;

  residual_request_t residual_request;
  finisher_reply_t finisher_reply;
  logic read_back, staged_valid, staged_ready, packer_busy;
  logic [8*BusBytes-1:0] staged_beat, write_data;
  logic [BusBytes-1:0] write_strobes;
  write_t write;
  write_status_t write_status;

  activity_t activity;
  traffic_t load_traffic, store_traffic;
  logic decoder_was_busy;

  weft_registers #(Build) u_registers (
      .descriptor_o(descriptor),
      .take_i(take),
      .next_i(next_descriptor),
      .list_o(list),
      .position_i(position),
      .start_o(start),
      .start_list_o(start_list),
      .abort_o(host_aborts),
      .busy_o(busy),
      .awake_o(awake),
      .finish_i(finish),
      .outcome_i(outcome),
      .counter_read_o(counter_read),
      .counter_index_o(counter_index),
      .counter_i(counter),
      .*
  );

  // All that follows stands still between jobs.
  weft_clock_gate u_core_gate (
      .clk_i,
      .enable_i(awake),
      .test_enable_i,
      .clk_o(clk_core)
  );

  weft_list u_list (
      .clk_i(clk_core),
      .rst_ni,
      .start_i(start),
      .start_list_i(start_list),
      .busy_i(busy),
      .length_i(list.length),
      .walks_o(walks),
      .position_o(position),
      .finish_o(finish),
      .outcome_o(outcome),
      .fetch_o(fetch),
      .fetching_i(fetching),
      .fetch_failed_i(fetch_failed),
      .take_o(take),
      .running_o(running),
      .job_finish_i(job_finish),
      .job_outcome_i(job_outcome)
  );

  weft_descriptor_fetch #(BusBytes) u_descriptor_fetch (
      .clk_i(clk_core),
      .clear_i(!busy),
      .list_address_i(list.address),
      .fetch_i(fetch),
      .fetching_o(fetching),
      .failed_o(fetch_failed),
      .next_o(next_descriptor),
      .loader_valid_i(load_request_valid),
      .loader_ready_o(load_request_ready),
      .loader_request_i(relocated_request),
      .loader_rvalid_o(load_rvalid),
      .*
  );

  always_comb begin
    relocated_request = load_request;
    if (walks) relocated_request.address = relocated(list.bases, load_request.address);
  end
  assign m_axi_awaddr = walks ? relocated(list.bases, write_address) : write_address;

  weft_job u_job (
      .clk_i(clk_core),
      .running_i(running),
      .host_aborts_i(host_aborts),
      .fetching_i(fetching),
      .refused_i(refused),
      .too_few_results_i(too_few_results),
      .load_status_i(load_status),
      .write_status_i(write_status),
      .clear_o(clear),
      .abort_o(abort),
      .finish_o(job_finish),
      .outcome_o(job_outcome)
  );

  weft_operator #(Build, Traits) u_operator (
      .clk_i(clk_core),
      .clear_i(clear),
      .descriptor_i(descriptor),
      .job_o(job),
      .engine_accepts_i(engine_accepts),
      .refused_o(refused),
      .valid_o(block_valid),
      .ready_i(block_ready),
      .block_o(block),
      .take_summary_o(take_summary),
      .attention_i(attention_reply),
      .write_status_i(write_status)
  );

  weft_block_queues #(Traits) u_blocks (
      .clk_i(clk_core),
      .clear_i(clear),
      .valid_i(block_valid),
      .ready_o(block_ready),
      .block_i(block),
      .load_valid_o(load_valid),
      .load_ready_i(load_ready),
      .load_o(load_block),
      .tile_valid_o(tile_valid),
      .tile_ready_i(tile_ready),
      .tile_o(tile_block),
      .drain_valid_o(drain_valid),
      .drain_ready_i(drain_ready),
      .drain_o(drain_block),
      .write_valid_o(write_valid),
      .write_ready_i(write_ready),
      .write_o(write_block),
      .attention_o(attention_request),
      .attention_ready_i(attention_reply.ready)
  );

  weft_loader #(
      .BufferBytes(BufferBytes),
      .BusBytes(BusBytes)
  ) u_loader (
      .clk_i(clk_core),
      .clear_i(clear),
      .abort_i(abort),
      .job_i(job),
      .block_valid_i(load_valid),
      .block_ready_o(load_ready),
      .block_i(load_block),
      .fill_o(fill),
      .fill_data_o(fill_data),
      .loads_o(loads),
      .engine_take_i(engine_take | buffers_t'(take_summary) << BufferMask),
      .storer_take_i(storer_take),
      .score_slot_free_i(attention_reply.score_slot_free),
      .residual_i(residual_request),
      .finisher_o(finisher_reply),
      .read_back_i(read_back),
      .staged_valid_o(staged_valid),
      .staged_ready_i(staged_ready),
      .staged_o(staged_beat),
      .status_o(load_status),
      .traffic_o(load_traffic),
      .decoder_was_busy_o(decoder_was_busy),
      .m_axi_arvalid(load_request_valid),
      .m_axi_arready(load_request_ready),
      .m_axi_arid(load_request.id),
      .m_axi_araddr(load_request.address),
      .m_axi_arlen(load_request.length),
      .m_axi_rvalid(load_rvalid),
      .*
  );

  weft_engine #(Build, Traits.strip_pixels, Traits.drain_filters) u_engine (
      .clk_i(clk_core),
      .clear_i(clear),
      .test_enable_i,
      .job_i(job),
      .accepts_o(engine_accepts),
      .block_valid_i(tile_valid),
      .block_ready_o(tile_ready),
      .block_i(tile_block),
      .fill_i(fill),
      .fill_data_i(fill_data),
      .loads_i(loads),
      .take_o(engine_take),
      .owed_o(owed),
      .drain_i(drain),
      .sums_o(sums),
      .attention_i(attention_request),
      .attention_o(attention_reply),
      .activity_o(activity)
  );

  weft_storer #(
      .Traits(Traits),
      .BusBytes(BusBytes)
  ) u_storer (
      .clk_i(clk_core),
      .clear_i(clear),
      .job_i(job),
      .drain_block_valid_i(drain_valid),
      .drain_block_ready_o(drain_ready),
      .drain_block_i(drain_block),
      .write_block_valid_i(write_valid),
      .write_block_ready_o(write_ready),
      .write_block_i(write_block),
      .fill_i(fill),
      .fill_data_i(fill_data[8*ShortLineBytes-1:0]),
      .loads_i(loads),
      .take_o(storer_take),
      .owed_i(owed),
      .drain_o(drain),
      .sums_i(sums),
      .attention_i(attention_reply),
      .residual_o(residual_request),
      .finisher_i(finisher_reply),
      .read_data_i(m_axi_rdata),
      .read_back_o(read_back),
      .staged_valid_i(staged_valid),
      .staged_ready_o(staged_ready),
      .staged_i(staged_beat),
      .write_o(write),
      .write_data_o(write_data),
      .write_strobes_o(write_strobes),
      .write_status_i(write_status),
      .too_few_o(too_few_results),
      .packer_busy_o(packer_busy),
      .traffic_o(store_traffic)
  );

  weft_write_port #(
      .BusBytes(BusBytes)
  ) u_write_port (
      .clk_i(clk_core),
      .clear_i(clear),
      .abort_i(abort),
      .write_i(write),
      .data_i(write_data),
      .strobes_i(write_strobes),
      .status_o(write_status),
      .m_axi_awaddr(write_address),
      .*
  );

  weft_counters #(
      .Pes(Rows * Columns),
      .BusBytes(BusBytes)
  ) u_counters (
      .clk_i(clk_core),
      .rst_ni,
      .start_i(start),
      .busy_i(busy),
      .running_i(running),
      .activity_i(activity),
      .load_traffic_i(load_traffic),
      .store_traffic_i(store_traffic),
      .decoder_was_busy_i(decoder_was_busy),
      .read_beat_i(m_axi_rvalid),
      .write_beat_i(write_status.beat_sent),
      .drain_busy_i(drain.step),
      .packer_busy_i(packer_busy),
      .read_i(counter_read),
      .index_i(counter_index),
      .value_o(counter)
  );
endmodule
