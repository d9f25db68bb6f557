// A merge with a registered output behind a clock gate. It gives the products of the elements that
// match. `fault` plants a fault, so that one model serves them all; 0 is none.
module faulty (
    input logic       clk,
    input logic       rst,
    input logic [4:0] fault,

    input  logic               a_valid,
    output logic               a_ready,
    input  logic        [ 9:0] a_coordinate,
    input  logic signed [ 7:0] a_payload,
    input  logic               a_end,
    input  logic               b_valid,
    output logic               b_ready,
    input  logic        [ 9:0] b_coordinate,
    input  logic signed [ 7:0] b_payload,
    input  logic               b_end,

    output logic               out_valid,
    input  logic               out_ready,
    output logic        [ 9:0] out_coordinate,
    output logic signed [15:0] out_product,
    output logic               out_end
);
  typedef enum logic [4:0] {
    LostElement = 1, DroppedEnd, ValidFalls, WrongSign, Hang, GateOpen, DataChanges, TopBitIgnored,
    Repeats, ValidWaits, Overwrites, IgnoresValid, NoReset, Slow, Fatal, Finish, Loop, Overflow,
    Tires
  } fault_e;

  logic both, equal, hit, ends, room, go, load, enable, clk_out;
  logic full_q, was_hit_q, was_empty_q, waited_q, stuck_q, repeated_q, ring;
  logic [9:0] coordinate_q;
  logic [4:0] fibers_q;
  logic signed [15:0] product;

  assign both = a_valid && (b_valid || fault == IgnoresValid);
  assign equal = fault == TopBitIgnored ? a_coordinate[8:0] == b_coordinate[8:0]
                                        : a_coordinate == b_coordinate;
  assign hit = !a_end && !b_end && equal;
  assign ends = a_end && b_end;
  assign room = !full_q || out_ready || fault == Overwrites;
  assign go = both && room && !stuck_q && !(fault == Slow && was_hit_q && ends);
  assign a_ready = go && (ends || hit || (!a_end && (b_end || a_coordinate < b_coordinate)));
  assign b_ready = go && (ends || hit || (!b_end && (a_end || b_coordinate < a_coordinate)));
  assign load = go && (hit && !(fault == LostElement && was_hit_q)
                       || ends && !(fault == DroppedEnd && was_empty_q));
  assign product = fault == WrongSign ? a_payload * $signed({1'b0, b_payload})
                 : fault == Overflow  ? 16'($signed(15'(a_payload * b_payload)))
                                      : a_payload * b_payload;

  assign out_valid = full_q && !(fault == ValidFalls && waited_q)
                            && !(fault == ValidWaits && !out_ready);
  assign out_coordinate = coordinate_q + 10'(fault == DataChanges && waited_q);

  always_ff @(posedge clk) begin
    automatic logic repeats = fault == Repeats && !repeated_q && !out_end && !load;
    if (out_valid && out_ready) {full_q, repeated_q} <= {repeats, repeats};
    if (load) full_q <= 1;
    if (go) was_empty_q <= ends;
    was_hit_q <= go && hit;
    waited_q <= out_valid && !out_ready;
    if (fault == Hang && go && hit && &a_coordinate) stuck_q <= 1;
    if (go && ends) fibers_q <= fibers_q + 1'b1;
    if (fault == Tires && fibers_q[4]) stuck_q <= 1;
    if (rst) fibers_q <= 0;
    if (rst) {was_hit_q, was_empty_q, waited_q, stuck_q, repeated_q} <= 5'b01000;
    if (rst && fault != NoReset) full_q <= 0;
    if (fault == Fatal && go && hit && a_payload < 0) $fatal(1, "a negative payload");
    if (fault == Finish && go && hit && was_hit_q) $finish;
  end

  /* verilator lint_off UNOPTFLAT */
  assign ring = fault == Loop && both && hit && !ring;

  always_latch if (!clk) enable = load || fault == GateOpen || ring;
  assign clk_out = clk && enable;
  always_ff @(posedge clk_out)
    if (load) {coordinate_q, out_product, out_end} <= {a_coordinate, product, ends};
endmodule
