// A tile of a mask tensor: for each query of the block, a bit for each of 32 keys. Where blocks
// fill half of it at most, it has two halves. With a load's last line it gives the union over the
// queries. Where the load is a summary, with a bit for each of 32 tiles, those are the live tiles.
module weft_mask_buffer
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8
) (
    input logic        clk_i,
    input logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic        take_i,  // of a mask; a summary is not kept

    // A line has four queries. With `mask_has_one_query` it has one word, for all of a head's.
    input  logic         fill_i,
    input  logic [6:0]   fill_line_i,
    input  lanes_t [3:0] fill_data_i,
    input  logic         filled_i,
    output lanes_t       live_o,

    input  logic [6:0]        query_i,
    output lanes_t            mask_o,
    input  logic [2:0]        strip_i,
    output lanes_t [Rows-1:0] masks_o
);
  localparam int Queries = BlockStrips * Rows;
  localparam int Half = Queries / 2;

  lanes_t words_q[Queries];
  lanes_t live_q;
  logic read_half_q, has_halves, reads_second, fills_second;

  assign has_halves = mask_has_halves(job_i, Rows);
  assign reads_second = has_halves && read_half_q;
  assign fills_second = has_halves && !read_half_q;
  assign mask_o = words_q[$clog2(Queries)'(query_i + (reads_second ? 7'(Half) : '0))];
  assign live_o = live_q
      | (fill_i ? fill_data_i[0] | fill_data_i[1] | fill_data_i[2] | fill_data_i[3] : '0);

  for (genvar row = 0; row < Rows; row++) begin : g_row
    lanes_t words[BlockStrips];

    assign masks_o[row] = words[strip_i|{reads_second, 2'b00}];
    for (genvar strip = 0; strip < BlockStrips; strip++) begin : g_strip
      assign words[strip] = words_q[strip*Rows+row];
    end
  end

  always_ff @(posedge clk_i) begin
    read_half_q <= !clear_i && read_half_q != take_i;
    if (filled_i || clear_i) live_q <= '0;
    else if (fill_i) live_q <= live_o;

    if (fill_i) begin : fill
      logic [6:0] first;
      first = fill_line_i * (job_i.mask_has_one_query ? job_i.queries[6:0] : 7'd4)
          + (fills_second ? 7'(Half) : '0);
      // A head's word also goes to the later heads' queries, until their own comes.
      for (int strip = 0; strip < BlockStrips; strip++) begin
        for (int word = strip * Rows; word < (strip + 1) * Rows; word++) begin
          if (job_i.mask_has_one_query ? 8'(word) >= 8'(first) && !(reads_second && word >= Half)
              : first[6:2] == 5'(word / 4)) begin
            words_q[word] <= job_i.mask_has_one_query ? fill_data_i[0] : fill_data_i[word%4];
          end
        end
      end
    end
  end
endmodule
