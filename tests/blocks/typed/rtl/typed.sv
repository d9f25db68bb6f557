// A union with all sorts of ports and of clock gates. `out_data` is {b, a, coordinate}.
module shutter (input logic i, input logic open, output logic o);
  logic held;
  always_latch if (!i) held = open;
  assign o = i & held;
endmodule

interface link;
  logic strobe;
endinterface

module follower (link from, input logic d, output logic q);
  always_ff @(posedge from.strobe) q <= d;
endmodule

module keeper #(parameter int Bits = 1) (
    input logic ck, input logic clear_n, input logic [Bits-1:0] d, output logic [Bits-1:0] q
);
  always_ff @(posedge ck or negedge clear_n)
    if (!clear_n) q <= '0;
    else q <= d;
endmodule

module typed
  import types::*;
#(
    parameter int Spare = 0,
    parameter string Name = "",
    localparam int C = `COORDINATE_BITS,
    localparam int P = `PAYLOAD_BITS
) (
    input  logic                 tick,
    input  logic                 clear_n,
    input  logic [2:0]           mode,
    input  stream_t              a,
    output logic [0:1]           readies,  // of a, and of b
    input  logic                 b_tvalid,
    input  logic [C+7:8]         b_tuser,
    input  logic [P-1:0]         b_tdata  [2],
    input  logic                 b_tlast,
    output logic                 out_tvalid,
    input  logic                 out_tready,
    output logic [Spare+C+2*P-1:0] out_data,
    output logic                 out_tlast,
    inout  wire                  pad
);
  if (Name != "a union") $error("the parameter did not arrive");
  initial if (Spare < 0) $fatal(1, "Spare is negative");

  logic b_done_q, a_held_q, a_last, has_a, has_b, take_a, take_b, load, fetch;
  element_t a_q;
  logic [3:0] narrow;
  assign narrow = b_tuser;  // a warning, which must not matter

  // a's element waits in a register until the next item says whether it is the last.
  assign a_last = a.kind == End;
  assign has_a = a_held_q;
  assign has_b = !b_done_q;
  assign take_a = has_a && (!has_b || a_q.coordinate <= b_tuser);
  assign take_b = has_b && (!has_a || b_tuser <= a_q.coordinate);
  assign load = mode == 5 && a.valid && (a_held_q || a_last) && (b_tvalid || b_done_q)
      && (!out_tvalid || out_tready);
  wire is_last = a_last && take_a == has_a && (!has_b || take_b && b_tlast);
  assign fetch = a.valid && !a_last && (!a_held_q || load && take_a);
  assign readies = {fetch || load && is_last, load && take_b};

  always_ff @(posedge tick or negedge clear_n) begin
    if (!clear_n) {b_done_q, a_held_q, out_tvalid} <= #1 '0;
    else begin
      if (load && take_b && b_tlast) b_done_q <= 1;
      if (load && is_last) b_done_q <= 0;
      if (fetch || load && take_a) a_held_q <= fetch;
      if (load || out_tready) out_tvalid <= load;
    end
  end

  // A cell, one in each turn of a loop, the bits of a vector, and logic after `posedge`.
  logic beat;
  shutter u_fetch (tick, fetch, beat);
  keeper #($bits(a_q)) u_a (.ck(beat), .clear_n, .d(a.lanes[1]), .q(a_q));

  for (genvar side = 0; side < 2; side++) begin : g_side
    logic pulse;
    wire [P-1:0] payload = side ? (take_b ? b_tdata[1] : 0) : (take_a ? a_q.payload : 0);
    shutter u_gate (.i(tick), .open(load), .o(pulse));
    keeper #(P) u_out (.ck(pulse), .clear_n, .d(payload), .q(out_data[C+side*P+:P]));
  end

  logic load_q;
  logic [5:4] strobes;
  always_ff @(negedge tick) load_q <= load;
  assign strobes = {2{tick}} & {load_q, 1'b1};
  keeper #(C) u_coordinate (strobes[5], clear_n, take_a ? a_q.coordinate : b_tuser, out_data[C-1:0]);
  always_ff @(posedge (tick & load_q)) out_tlast <= is_last;

  // An array of cells, one of them behind an interface. An inverted clock is no gate.
  link lane ();
  logic other;
  logic [1:0] unused_q;
  shutter u_pair[1:0] (.i(tick), .open({load, 1'b0}), .o({lane.strobe, other}));
  follower u_follower (lane, load, unused_q[1]);
  keeper u_other (other, clear_n, load, unused_q[0]);
  keeper u_inverted (~tick, clear_n, load, );
endmodule
