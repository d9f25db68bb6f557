// The register port keeps AXI4-Lite's rules against any master that does, and answers each access
// once and within a fixed time. The descriptor's clock gate is part of the proof.
module axi_lite
  import weft_pkg::*;
(
    input logic        clk_i,
    input logic        rst_ni,
    input logic        test_enable_i,
    input logic        s_axil_awvalid,
    input logic [11:0] s_axil_awaddr,
    input logic        s_axil_wvalid,
    input logic [31:0] s_axil_wdata,
    input logic [3:0]  s_axil_wstrb,
    input logic        s_axil_bready,
    input logic        s_axil_arvalid,
    input logic [11:0] s_axil_araddr,
    input logic        s_axil_rready,
    input logic        take_i,
    input descriptor_t next_i,
    input list_index_t position_i,
    input logic        finish_i,
    input outcome_e    outcome_i,
    input logic [63:0] counter_i
);
  logic [31:0] s_axil_rdata;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  logic aw_waited, aw_holds, aw_moves, w_waited, w_holds, w_moves, b_waited, b_holds, b_moves;
  logic ar_moves, r_waited, r_holds, r_moves;
  logic was_reset_q, write_owed_q, read_owed_q, just_read_q, write_waited_q;

  weft_registers u_registers (
      .descriptor_o(),
      .list_o(),
      .start_o(),
      .start_list_o(),
      .abort_o(),
      .busy_o(),
      .awake_o(),
      .irq_o(),
      .counter_read_o(),
      .counter_index_o(),
      .*
  );

  channel_watch #(12) u_aw (
      clk_i, !rst_ni, s_axil_awvalid, s_axil_awready, s_axil_awaddr,
      aw_waited, aw_holds, aw_moves
  );
  channel_watch #(36) u_w (
      clk_i, !rst_ni, s_axil_wvalid, s_axil_wready, {s_axil_wdata, s_axil_wstrb},
      w_waited, w_holds, w_moves
  );
  channel_watch #(2) u_b (
      clk_i, !rst_ni, s_axil_bvalid, s_axil_bready, s_axil_bresp,
      b_waited, b_holds, b_moves
  );
  channel_watch #(34) u_r (
      clk_i, !rst_ni, s_axil_rvalid, s_axil_rready, {s_axil_rdata, s_axil_rresp},
      r_waited, r_holds, r_moves
  );

  assign ar_moves = s_axil_arvalid && s_axil_arready;

  always_ff @(posedge clk_i) begin
    was_reset_q    <= !rst_ni;
    write_owed_q   <= rst_ni && (aw_moves || (write_owed_q && !b_moves));
    read_owed_q    <= rst_ni && (ar_moves || (read_owed_q && !r_moves));
    just_read_q    <= rst_ni && ar_moves;
    write_waited_q <= rst_ni && s_axil_awvalid && s_axil_wvalid && !aw_moves && !write_owed_q;
  end

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || !rst_ni);
    assume (aw_holds && w_holds);
  end

  always_comb if (!power_up) begin : claims
    b_holds_still: assert (b_holds);
    r_holds_still: assert (r_holds);
    silent_in_reset: assert (!was_reset_q || !(s_axil_bvalid || s_axil_rvalid));
    address_and_data_go_together: assert (!rst_ni || aw_moves == w_moves);
    write_is_taken_in_a_cycle: assert (!write_waited_q || (s_axil_awready && s_axil_wready));
    one_write_at_a_time: assert (!write_owed_q || !s_axil_awready);
    write_is_answered_once: assert (s_axil_bvalid == write_owed_q);
    read_is_taken_at_once: assert (s_axil_arready == !read_owed_q);
    read_is_answered_once: assert (s_axil_rvalid == (read_owed_q && !just_read_q));
    never_exclusive: assert (s_axil_bresp != 2'b01 && s_axil_rresp != 2'b01);
  end

  always_comb if (!power_up) begin : lemmas
    same_read: assert (u_registers.read_q == just_read_q && (!just_read_q || read_owed_q));
    write_is_still_offered: assert (!write_waited_q || (aw_waited && w_waited));
    same_write: assert (s_axil_awready == write_waited_q && s_axil_wready == write_waited_q);
  end

  always_comb if (!power_up) begin : covers
    read_waits_through_a_write: cover (r_waited && r_moves && s_axil_rdata != '0 && s_axil_bvalid);
    response_waits: cover (b_waited && b_moves);
  end
endmodule
