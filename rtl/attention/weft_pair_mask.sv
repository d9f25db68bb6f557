// Keeps masked pairs of a query and a key out of the array: `allowed_o` has a bit for each PE, for
// the present tile of scores. The mask of a block of scores is that of the softmax unit's next
// block, so the array may take the block's keys only once softmax has come to it.
module weft_pair_mask
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8
) (
    input logic           clk_i,
    input logic           clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input descriptor_t    job_i,
    input softmax_block_t block_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic           block_valid_i,
    input logic           block_ready_i,

    input  logic wants_values_i,  // the weight buffer's next load is V, not K
    output logic holds_keys_o,
    input  logic take_weights_i,

    output logic [2:0]                   strip_o,
    input  lanes_t [Rows-1:0]            masks_i,  // of that strip
    input  logic                         tile_ends_i,
    output logic [Rows-1:0][Columns-1:0] allowed_o
);
  localparam int Tiles = (Slice + Columns - 1) / Columns;

  // How far each row's query lies behind its head's first in the block, and the next strip's first.
  logic [Rows:0][6:0] positions;
  logic [6:0] position_q;
  logic [index_bits(Tiles)-1:0] tile_q;
  logic [5:0] key;
  logic masked, whole_heads, claimed_q, strip_ends, block_ends;

  assign masked = job_i.op == OpAttention && job_i.mask != MaskNone;
  assign whole_heads = job_i.block_heads > 8'd1;
  assign holds_keys_o = masked && !wants_values_i
      && (claimed_q || !block_valid_i || block_i.op > SoftmaxMaximum);
  assign key = 6'(tile_q) * 6'(Columns);
  assign strip_ends = key + 6'(Columns) >= block_i.keys;
  assign block_ends = (8'(strip_o) + 8'd1) * 8'(Rows) >= block_i.queries;

  for (genvar row = 0; row <= Rows; row++) begin : g_position
    always_comb begin : place
      logic [6:0] sum;
      sum = 7'(row);
      for (int length = 1; length <= row; length++) begin
        if (whole_heads && job_i.queries[6:0] == 7'(length)) sum = 7'(row % length);
      end
      sum += position_q;
      positions[row] = whole_heads && sum >= job_i.queries[6:0] ? sum - job_i.queries[6:0] : sum;
    end
  end

  always_comb begin
    allowed_o = '1;
    if (masked) begin
      for (int row = 0; row < Rows; row++) begin
        allowed_o[row] = Columns'(job_i.mask == MaskTensor ? masks_i[row] >> key
            : causal_keys(block_i.causal, 9'(positions[row]) - 9'(key)));
      end
    end
  end

  always_ff @(posedge clk_i) begin
    claimed_q <= !clear_i && !block_ready_i && (claimed_q || (take_weights_i && !wants_values_i));
    if (clear_i) begin
      {strip_o, tile_q, position_q} <= '0;
    end else if (tile_ends_i && masked) begin
      tile_q <= strip_ends ? '0 : tile_q + 1'b1;
      if (strip_ends) begin
        strip_o <= block_ends ? '0 : strip_o + 1'b1;
        position_q <= block_ends ? '0 : positions[Rows];
      end
    end
  end
endmodule
