// Intersects two fibers. A queue looks ahead in b, so that one cycle can skip all of its elements
// that lie below a's coordinate. It has one bug, for the tutorial to find.
module skip_ahead #(
    parameter int Depth = 4
) (
    input logic clk,
    input logic rst_n,

    input  logic        a_valid,
    output logic        a_ready,
    input  logic [11:0] a_coordinate,
    input  logic [ 7:0] a_payload,
    input  logic        a_end,

    input  logic        b_valid,
    output logic        b_ready,
    input  logic [11:0] b_coordinate,
    input  logic [ 7:0] b_payload,
    input  logic        b_end,

    output logic        out_valid,
    input  logic        out_ready,
    output logic [11:0] out_coordinate,
    output logic [ 7:0] out_a,
    output logic [ 7:0] out_b,
    output logic        out_end
);
  typedef struct packed {
    logic [11:0] coordinate;
    logic [7:0]  payload;
    logic        is_end;
  } item_t;
  typedef logic [$clog2(Depth+1)-1:0] count_t;

  item_t [Depth-1:0] queue_q, queue_d;
  item_t head;
  count_t count_q, skipped, popped;
  logic has_head, sent, pushed, enable, clk_queue;

  // Whether a has gone past an item, which then can never match.
  function automatic logic is_behind(item_t item);
    return !item.is_end && (a_end || item.coordinate < a_coordinate);
  endfunction

  always_comb begin
    skipped = count_t'(a_valid && count_q > 0 && is_behind(queue_q[0]));
    for (int i = 1; i < Depth; i++) begin
      if (skipped == count_t'(i) && count_q > count_t'(i) && !queue_q[i].is_end) begin
        if (a_end || queue_q[i].coordinate <= a_coordinate) skipped = count_t'(i + 1);
      end
    end
  end

  // The first item that is not skipped meets a in the same cycle.
  assign has_head = a_valid && skipped < count_q;
  assign head = queue_q[skipped];
  assign out_valid = has_head && head.is_end == a_end && (a_end || head.coordinate == a_coordinate);
  assign {out_coordinate, out_a, out_b, out_end} = {a_coordinate, a_payload, head.payload, a_end};
  assign sent = out_valid && out_ready;
  assign a_ready = out_valid ? out_ready : has_head;

  assign popped = skipped + count_t'(sent);
  assign b_ready = count_q - popped < count_t'(Depth);
  assign pushed = b_valid && b_ready;

  always_comb begin
    queue_d = queue_q >> popped * $bits(item_t);
    if (pushed) queue_d[count_q-popped] = {b_coordinate, b_payload, b_end};
  end

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) count_q <= '0;
    else count_q <= count_q - popped + count_t'(pushed);
  end

  // The queue's clock runs only when an item comes or goes.
  always_latch if (!clk) enable = pushed || popped != 0;
  assign clk_queue = clk && enable;
  always_ff @(posedge clk_queue) queue_q <= queue_d;
endmodule
