// Takes sums from the engine to the write port: drain, partial sums, requantiser, output buffer,
// packer, finisher and compressor.
module weft_storer
  import weft_pkg::*;
#(
    parameter traits_t Traits = '{8, 8, 2, 512, BlockFilters, '1, 1'b1},
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int Rows = Traits.strip_pixels,
    localparam int Lanes = Traits.drain_filters
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  descriptor_t  job_i,
    input  logic         drain_block_valid_i,
    output logic         drain_block_ready_o,
    input  drain_block_t drain_block_i,
    input  logic         write_block_valid_i,
    output logic         write_block_ready_o,
    input  write_block_t write_block_i,

    input  fill_t                      fill_i,
    input  logic [8*ShortLineBytes-1:0] fill_data_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for other units
    input  loads_t                     loads_i,
    output buffers_t                   take_o,
    input  logic                       owed_i,
    output drain_t                     drain_o,
    input  sum_t [Lanes-1:0][Rows-1:0] sums_i,
    input  attention_reply_t           attention_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output residual_request_t     residual_o,
    input  finisher_reply_t       finisher_i,
    input  logic [8*BusBytes-1:0] read_data_i,

    output logic                  read_back_o,  // the staged result
    input  logic                  staged_valid_i,
    output logic                  staged_ready_o,
    input  logic [8*BusBytes-1:0] staged_i,

    output write_t                write_o,
    output logic [8*BusBytes-1:0] write_data_o,
    output logic [BusBytes-1:0]   write_strobes_o,
    input  write_status_t         write_status_i,

    output logic     too_few_o,  // results, for `result_count`
    output logic     packer_busy_o,  // or the encoder
    output traffic_t traffic_o
);
  localparam amount_t Beat = amount_t'(BusBytes);
  localparam amount_t Partials = amount_t'(4 * Rows);
  localparam bit Attends = Traits.operators[int'(OpAttention)];

  result_tag_t result_tag;
  sum_t [Lanes-1:0][Rows-1:0] totals;
  logic [Lanes-1:0][Rows-1:0][7:0] result_bytes;
  sum_t [Rows-1:0] result_words;
  write_t packed_write, finished_write;
  logic take_constants, store, result_valid, read, credit, partial_beat;
  logic opened, finisher_credit;
  logic read_partials, write_partials, packs, encodes;
  logic long_strip, strip_free, claim_strip, strip_filled, release_strip;
  logic [Lanes-1:0][31:0] biases, multipliers;
  logic [Lanes-1:0][5:0] shifts;
  logic [6:0] credits, finisher_credits, metadata_bytes;
  logic [31-$clog2(BusBytes):0] opened_beat;
  logic [5:0] read_word;
  logic [4:0] strip_writes;
  logic [3:0] read_row;
  logic [1:0] constant_reads;
  logic [8*BusBytes-1:0] word, packed_data, finished_data;
  logic [BusBytes-1:0] packed_strobes, finished_strobes;

  assign take_o = buffers_t'(take_constants) << BufferConstants;
  assign packer_busy_o = packs || encodes;
  assign traffic_o = '{
          metadata: amount_t'(metadata_bytes),
          partial: partial_beat ? Beat : '0,
          buffer_read: amount_t'(constant_reads) * amount_t'(ShortLineBytes)
              + (read ? Beat : '0)
              + (read_partials ? Partials : '0),
          buffer_written: amount_t'({strip_writes, 2'b00}) + (write_partials ? Partials : '0)
      };

  weft_drain #(
      .Rows(Rows),
      .Columns(Traits.tile_filters),
      .Lanes(Lanes)
  ) u_drain (
      .requantise_i(job_i.requantise),
      .block_valid_i(drain_block_valid_i),
      .block_ready_o(drain_block_ready_o),
      .block_i(drain_block_i),
      .constants_loaded_i(loads_i.loaded[BufferConstants]),
      .take_constants_o(take_constants),
      .long_strip_o(long_strip),
      .strip_free_i(strip_free),
      .claim_strip_o(claim_strip),
      .score_slot_free_i(attention_i.score_slot_free),
      .has_reciprocals_i(attention_i.has_reciprocals),
      .store_o(store),
      .*
  );

  weft_constant_buffer #(Traits.block_filters, Lanes) u_constants (
      .clk_i,
      .has_bias_i(job_i.has_bias),
      .requantise_i(job_i.requantise),
      .read_half_i(loads_i.read_half[BufferConstants]),
      .fill_i,
      .fill_data_i,
      .read_i(store),
      .continues_i(drain_o.column != '0),
      .filter_i(drain_o.tag.filter[6:0]),
      .biases_o(biases),
      .multipliers_o(multipliers),
      .shifts_o(shifts),
      .reads_o(constant_reads)
  );

  weft_partial_sums #(
      .Rows(Rows),
      .Lanes(Lanes),
      .Steps(Traits.partial_steps),
      .Merges(Attends)
  ) u_partial_sums (
      .maximum_i(Traits.takes_maximum && job_i.reduction == ReducerMax),
      .drain_i(drain_o),
      .rules_i(attention_i.reciprocals[Rows-1:0]),
      .store_i(store),
      .biases_i(biases),
      .totals_o(totals),
      .read_o(read_partials),
      .write_o(write_partials),
      .*
  );

  weft_requantiser #(
      .Rows(Rows),
      .Lanes(Lanes),
      .Divides(Attends)
  ) u_requantiser (
      .valid_i(store),
      .tag_i(drain_o.tag),
      .multipliers_i(multipliers),
      .shifts_i(shifts),
      .sums_i(totals),
      .reciprocals_i(attention_i.reciprocals[Rows-1:0]),
      .valid_o(result_valid),
      .tag_o(result_tag),
      .bytes_o(result_bytes),
      .words_o(result_words),
      .*
  );

  weft_output_buffer #(
      .Rows(Rows),
      .Lanes(Lanes),
      .BusBytes(BusBytes)
  ) u_output_buffer (
      .clk_i,
      .clear_i,
      .long_i(long_strip),
      .free_o(strip_free),
      .claim_i(claim_strip),
      .result_valid_i(result_valid),
      .tag_i(result_tag),
      .bytes_i(result_bytes),
      .words_i(result_words),
      .writes_o(strip_writes),
      .filled_o(strip_filled),
      .release_i(release_strip),
      .read_i(read),
      .read_row_i(read_row),
      .read_word_i(read_word),
      .word_o(word)
  );

  weft_packer #(
      .Rows(Rows),
      .BusBytes(BusBytes)
  ) u_packer (
      .clk_i,
      .clear_i,
      .job_i,
      .block_valid_i(write_block_valid_i),
      .block_ready_o(write_block_ready_o),
      .block_i(write_block_i),
      .strip_filled_i(strip_filled),
      .release_strip_o(release_strip),
      .read_o(read),
      .read_row_o(read_row),
      .read_word_o(read_word),
      .word_i(word),
      .opened_o(opened),
      .opened_beat_o(opened_beat),
      .credits_i(credits),
      .beat_sent_i(credit),
      .write_o(packed_write),
      .data_o(packed_data),
      .strobes_o(packed_strobes),
      .busy_o(packs),
      .partial_beat_o(partial_beat)
  );

  weft_finisher #(BusBytes) u_finisher (
      .clk_i,
      .clear_i,
      .job_i,
      .opened_i(opened),
      .opened_beat_i(opened_beat),
      .packed_i(packed_write),
      .packed_data_i(packed_data),
      .packed_strobes_i(packed_strobes),
      .packer_credits_o(credits),
      .packer_credit_o(credit),
      .request_o(residual_o),
      .reply_i(finisher_i),
      .read_data_i,
      .credits_i(finisher_credits),
      .credit_i(finisher_credit),
      .write_o(finished_write),
      .data_o(finished_data),
      .strobes_o(finished_strobes)
  );

  weft_compressor #(BusBytes) u_compressor (
      .packed_i(finished_write),
      .packed_data_i(finished_data),
      .packed_strobes_i(finished_strobes),
      .packer_credits_o(finisher_credits),
      .packer_credit_o(finisher_credit),
      .data_o(write_data_o),
      .strobes_o(write_strobes_o),
      .status_i(write_status_i),
      .busy_o(encodes),
      .metadata_bytes_o(metadata_bytes),
      .*
  );
endmodule
