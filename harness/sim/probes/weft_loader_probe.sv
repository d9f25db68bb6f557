// Runs, their bytes, and their payloads on the way to a buffer.
`include "harness/sim/probes/weft_operand_probe_pkg.svh"
module weft_loader_probe
  import weft_pkg::*, weft_probe_pkg::*, weft_operand_probe_pkg::*;
#(
    parameter int LineBytes = 64
) (
    input logic clk_i,
    input descriptor_t job_i,
    input logic run_valid, run_ready, launch,
    input run_t run,
    input stream_t located,
    input read_t read,
    input fill_t fill_o,
    input logic [8*LineBytes-1:0] fill_data_o,
    input logic [LineBytes-1:0] kept
);
  logic [LineBytes-1:0] fresh_q;  // the lanes that the last piece put into the line

  always @(posedge clk_i) begin
    if (run_valid && run_ready) tell(OnRun, run.target, run.source, run.length);
    if (launch) tell(OnStream, located.target, read.bytes != 0 ? read.address : 0, read.bytes);
    fresh_q <= kept;
    if (fresh_q != '0 || fill_o.write) begin
      for (int lane = 0; fill_data_o >> 8 * lane != '0; lane++) begin
        automatic int address =
            fill_o.line * (is_operand(fill_o.target) ? LineBytes : ShortLineBytes) + lane;
        automatic payload_t payload = fill_data_o[8*lane+:8];
        automatic longint value = value_of(payload, zero_point_of(job_i, fill_o.target));
        if (payload != '0 && fresh_q[lane]) tell(OnPayload, fill_o.target, address, value);
        if (payload != '0 && fill_o.write) tell(OnFill, fill_o.target, address, value);
      end
    end
  end
endmodule

bind weft_loader weft_loader_probe #(LineBytes) u_probe (.kept(u_expander.kept), .*);
