// Records and sizes of attention.
package weft_attention_pkg;
  import weft_pkg::*;

  // Softmax takes a query's scores for a tile of keys a line at a time.
  /* verilator lint_off UNUSEDPARAM */  // in a build without attention
  localparam int LineKeys = 4;
  localparam int TileLines = Slice / LineKeys;

  typedef logic signed [24:0] score_t;  // of 256 products at most
  typedef logic signed [30:0] whole_t;  // the integer part of a logit
  localparam whole_t NoMaximum = {1'b1, 30'd0};
  /* verilator lint_on UNUSEDPARAM */

  // A query's probabilities for a tile of keys.
  typedef logic [Slice-1:0][15:0] probabilities_t;

  // What a query carries from tile to tile.
  typedef struct packed {
    whole_t maximum;
    logic signed [6:0] exponent;  // of the denominator, less the maximum: from -38 to 18
    logic [22:0] denominator;
  } query_state_t;

  // The query that a stage of softmax has.
  typedef struct packed {
    logic valid;
    logic [3:0] row;
    logic [2:0] cycle;  // of its eight
  } turn_t;

  // A cycle's uses of the lent RAMs: one row's line, half a line of the first rows, and a state.
  typedef struct packed {
    logic valid;
    logic [3:0] slot, row;
    logic [2:0] line;
  } line_access_t;

  typedef struct packed {
    logic [4:0] rows;
    logic [3:0] slot;
    logic [2:0] line;
    logic half;
  } pairs_access_t;

  typedef struct packed {
    logic valid, write;
    logic [2:0] strip;
    logic [3:0] row;
  } state_access_t;

  // How a merge brings a row's running numerators and a tile's sums to one scale. It travels in
  // the place of a reciprocal.
  typedef struct packed {
    logic [2:0] unused;
    logic [5:0] running_right;
    logic [2:0] tile_left;
    logic [5:0] tile_right;
  } rule_t;

  // A slot takes 8 words of each lent RAM, and the states lie behind the slots. Any build has 128
  // words, and these have 256 whatever their bus.
  function automatic int score_slots(int rows, int buffer_bytes);
    return buffer_bytes >= (rows > 8 ? 65536 : 32768) ? 16 : 8;
  endfunction

  // Whether the mask buffer can be filled while it is read.
  /* verilator lint_off UNUSEDSIGNAL */  // one field
  function automatic logic mask_has_halves(descriptor_t job, int rows);
    return job.block_queries <= 8'(BlockStrips / 2 * rows);
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // The keys of a tile that a query sees, if it lies `offset` behind the query of `keys`.
  function automatic lanes_t causal_keys(key_range_t keys, logic signed [8:0] offset);
    return lanes_within(-18'(offset), 18'(keys.first), 18'(keys.bound));
  endfunction

  // To the loader and the storer, attention is matmuls of dense matrices with an int8 result.
  function automatic descriptor_t as_matmuls(descriptor_t job);
    as_matmuls = job;
    as_matmuls.input_stride_1 = stored_length(job.input_format, 24'(job.key_size));
    as_matmuls.weight_stride_0 = stored_length(job.weight_format, 24'(job.key_size));
    as_matmuls.output_stride_2 = 32'(job.value_size);
    as_matmuls.output_zero_point = job.value_zero_point;
    as_matmuls.clamp_low = 8'h80;
    as_matmuls.clamp_high = 8'h7f;
  endfunction
endpackage
