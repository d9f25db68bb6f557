// A ring keeps each byte that it is told to keep, right after the one before, until that is freed.
module payload_ring
  import weft_pkg::*;
#(
    parameter int Bytes = 32,
    localparam int Bits = $clog2(Bytes)
) (
    input logic          clk_i,
    input logic          clear_i,
    input logic          aligned_i,
    input logic          push_i,
    input bank_word_t    even_word_i,
    input bank_word_t    odd_word_i,
    input logic [15:0]   keep_i,
    input logic          odd_first_i,
    input logic          free_i,
    input logic [Bits:0] tail_i,
    input logic          watch_i,  // the solver picks one byte of one push
    input logic [3:0]    byte_i
);
  typedef logic [Bits:0] place_t;

  payload_t [Bytes-1:0] payloads;
  payload_t [15:0] ordered;
  logic [15:0] kept;
  place_t end_place, start, head_q, tail_q, held, place_q;
  payload_t value_q;
  logic room, watching_q;

  weft_payload_ring #(Bytes) u_ring (
      .room_o(room),
      .end_o(end_place),
      .payloads_o(payloads),
      .*
  );

  assign ordered = odd_first_i ? {even_word_i, odd_word_i} : {odd_word_i, even_word_i};
  assign kept = odd_first_i ? {keep_i[7:0], keep_i[15:8]} : keep_i;
  assign start = head_q + place_t'(aligned_i && head_q[0]);
  assign held = head_q - tail_q;

  always_ff @(posedge clk_i) begin
    if (push_i) head_q <= start + place_t'($countones(kept));
    if (free_i) tail_q <= tail_i;
    if (watching_q) begin
      watching_q <= !free_i || place_t'(tail_i - tail_q) <= place_t'(place_q - tail_q);
    end else begin
      watching_q <= push_i && watch_i && kept[byte_i];
      place_q <= start + place_t'($countones(kept & ~(16'hffff << byte_i)));
      value_q <= ordered[byte_i];
    end
    if (clear_i) {head_q, tail_q, watching_q} <= '0;
  end

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || clear_i);
    assume (!push_i || room);
    assume (!free_i || place_t'(tail_i - tail_q) <= held);
  end

  always_comb if (!power_up) begin : claims
    byte_stays: assert (!watching_q || payloads[place_q[Bits-1:0]] == value_q);
    no_gaps: assert (end_place == start + place_t'($countones(kept)));
    has_room_if_it_can: assert (room == (place_t'(end_place - tail_q) <= place_t'(Bytes)));
  end

  always_comb if (!power_up) begin : lemmas
    same_places: assert (u_ring.head_q == head_q && u_ring.tail_q == tail_q);
    never_overfull: assert (held <= place_t'(Bytes));
    watched_is_held: assert (!watching_q || place_t'(place_q - tail_q) < held);
  end

  always_comb if (!power_up) begin : covers
    second_lap: cover (watching_q && place_q[Bits] && value_q != '0);
    full: cover (watching_q && held == place_t'(Bytes));
  end
endmodule
