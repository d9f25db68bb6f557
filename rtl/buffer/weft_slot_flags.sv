// One kind of flag for the slots of a buffer, for both halves. Two slots that share a line share a
// flag. A load starts with all of its half's flags clear.
module weft_slot_flags
  import weft_pkg::*;
#(
    parameter int Readers = 8,
    parameter int Slots = 1024,
    parameter int LineSlots = 2,
    localparam int SlotBits = $clog2(Slots),
    localparam int Share = flag_slots(LineSlots),
    localparam int LineFlags = LineSlots / Share
) (
    input logic clk_i,
    input logic clear_i,
    input logic take_i,

    input logic                 write_i,
    input logic [SlotBits-1:0]  write_slot_i,  // the line's first
    input logic [LineFlags-1:0] flags_i,

    input  logic                look_i,
    input  logic [SlotBits-1:0] slots_i [Readers],
    output nearby_t             nearby_o[Readers]
);
  localparam int Groups = Slots / 64;
  localparam int Half = 32 / Share;  // of a group's flags

  typedef logic [2*Half-1:0] group_t;
  typedef logic [SlotBits-7:0] index_t;

  group_t filling_q[Groups], flags_q[Groups];

  // Each bit twice.
  function automatic logic [31:0] doubled(logic [15:0] flags);
    doubled = (32'(flags) | 32'(flags) << 8) & 32'h00ff_00ff;
    doubled = (doubled | doubled << 4) & 32'h0f0f_0f0f;
    doubled = (doubled | doubled << 2) & 32'h3333_3333;
    doubled = (doubled | doubled << 1) & 32'h5555_5555;
    return doubled | doubled << 1;
  endfunction

  // Any 33 slots in a row lie in the lower half of one group and the upper half of one.
  always_comb begin : look
    index_t upper, lower;
    logic [Half:0] flags;
    {upper, lower, flags} = '0;
    for (int reader = 0; reader < Readers; reader++) begin
      nearby_o[reader] = '0;
      if (look_i) begin
        upper = slots_i[reader][SlotBits-1:6];
        lower = upper + index_t'(slots_i[reader][5]);
        flags = (Half + 1)'({2{flags_q[upper][Half+:Half], flags_q[lower][0+:Half]}}
            >> (slots_i[reader][5:0] >> Share - 1));
        nearby_o[reader] = Share == 1 ? nearby_t'(flags)
            : nearby_t'({{2{flags[16]}}, doubled(flags[15:0])} >> slots_i[reader][0]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || take_i || write_i) begin : note
      group_t kept, set;
      kept = ~(group_t'({LineFlags{1'b1}}) << (write_slot_i[5:0] >> Share - 1));
      set = group_t'(flags_i) << (write_slot_i[5:0] >> Share - 1);
      if (clear_i || take_i) {kept, set} = '0;
      for (int group = 0; group < Groups; group++) begin
        if (take_i) flags_q[group] <= filling_q[group];
        if (clear_i || take_i || write_slot_i[SlotBits-1:6] == index_t'(group)) begin
          filling_q[group] <= filling_q[group] & kept | set;
        end
      end
    end
  end
endmodule
