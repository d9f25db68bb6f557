// Reads strips from the output buffer and packs them into bus beats and bursts. Each cycle it
// moves one fragment: the bytes of one pixel that fall into one beat. A beat stays open until a
// fragment for another comes, and a burst until a beat that does not continue it, or
// until the end of the job or of a block of scores.
module weft_packer
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input  logic         clk_i,
    input  logic         clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input  descriptor_t  job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic         block_valid_i,
    output logic         block_ready_o,
    input  write_block_t block_i,

    input  logic                  strip_filled_i,
    output logic                  release_strip_o,
    output logic                  read_o,
    output logic [3:0]            read_row_o,
    output logic [5:0]            read_word_o,
    input  logic [8*BusBytes-1:0] word_i,

    output logic                         opened_o,  // it begins a beat
    output logic [31-$clog2(BusBytes):0] opened_beat_o,

    input  logic [6:0]            credits_i,  // beats that may be open or queued
    input  logic                  beat_sent_i,
    output write_t                write_o,  // a block of scores ends with a fence
    output logic [8*BusBytes-1:0] data_o,
    output logic [BusBytes-1:0]   strobes_o,
    output logic                  busy_o,  // it moves a fragment
    output logic                  partial_beat_o  // it opens one that will be read back
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int BeatBits = 32 - ByteBits;

  logic [2:0][31:0] offsets;
  logic [31:0] address;
  logic [31-ByteBits:0] beat, open_beat_q;
  logic [9:0] bytes_before, bytes_end;
  logic [6:0] reserved_q;
  logic [8-ByteBits:0] fragment_q;
  logic any_open_q, last_pixel, last_fragment, opens, issue, pixel_done, flush, last_q, scores_q;
  logic [31:0] pixel_step;

  assign address = block_i.address + offsets[2] + offsets[1] + offsets[0];
  assign beat = address[31:ByteBits] + BeatBits'(fragment_q);
  assign bytes_before = {1'b0, fragment_q, ByteBits'(0)};
  assign bytes_end = 10'(address[ByteBits-1:0]) + block_i.bytes - bytes_before;
  assign last_fragment = bytes_end <= 10'(BusBytes);
  assign opens = !any_open_q || beat != open_beat_q;
  assign issue = block_valid_i && strip_filled_i && (!opens || reserved_q != credits_i);
  assign busy_o = issue;
  assign pixel_done = issue && last_fragment;
  assign block_ready_o = pixel_done && last_pixel;
  assign release_strip_o = pixel_done && (last_pixel || read_row_o == 4'(Rows - 1));
  assign read_o = issue && bytes_before < block_i.bytes;
  assign read_word_o = 6'(fragment_q[7-ByteBits:0]);
  assign flush = block_ready_o && (block_i.last || block_i.scores);
  assign opened_o = issue && opens;
  assign opened_beat_o = beat;
  assign partial_beat_o = opened_o && (block_i.scores || job_i.stage_results);
  assign pixel_step = block_i.scores ? 4 * Slice : job_i.output_stride_2;

  weft_loop_nest #(32) u_pixels (
      .clk_i,
      .clear_i,
      .extents_i({block_i.images, block_i.lines, block_i.pixels}),
      .steps_i({job_i.output_stride_0, job_i.output_stride_1, pixel_step}),
      .advance_i(pixel_done),
      .offsets_o(offsets),
      .last_o(last_pixel)
  );

  // The fragment whose word is arriving.
  logic merge_q, opens_q, continues_q;
  logic [ByteBits-1:0] offset_q;
  logic [BusBytes-1:0] strobes_q;
  logic [8*BusBytes-1:0] previous_word_q;

  // The open beat's burst.
  logic [31-ByteBits:0] first_beat_q;
  logic [3:0] length_q;
  logic beat_valid_q, burst_last_q, fence_q;

  always_ff @(posedge clk_i) begin : walk
    merge_q <= issue && !clear_i;
    last_q <= flush && block_i.last && !clear_i;
    scores_q <= flush && block_i.scores && !clear_i;
    burst_last_q <= last_q && !clear_i;
    fence_q <= scores_q && !clear_i;
    beat_valid_q <= !clear_i && (last_q || scores_q || (issue && opens && any_open_q));
    if (clear_i) begin
      fragment_q <= '0;
      read_row_o <= '0;
      reserved_q <= '0;
      any_open_q <= 1'b0;
    end else begin
      reserved_q <= reserved_q + 7'(issue && opens) - 7'(beat_sent_i);
      if (issue) begin
        fragment_q <= last_fragment ? '0 : fragment_q + 1'b1;
        if (last_fragment) read_row_o <= release_strip_o ? '0 : read_row_o + 1'b1;
        any_open_q <= !flush;
        open_beat_q <= beat;
        opens_q <= opens;
        continues_q <= any_open_q && beat == open_beat_q + 1'b1
            && beat % BeatBits'(WriteBurstBeats) != '0;
        offset_q <= address[ByteBits-1:0];
        strobes_q <= {BusBytes{1'b1}} << (fragment_q == '0 ? address[ByteBits-1:0] : '0)
            & ~({BusBytes{1'b1}} << bytes_end);
      end
    end
  end

  assign write_o = '{
          beat_valid: beat_valid_q,
          burst_valid: beat_valid_q && (burst_last_q || fence_q || !continues_q),
          burst: {fence_q, burst_last_q, 30'(first_beat_q), length_q}
      };

  always_ff @(posedge clk_i) begin
    if (merge_q) begin : merge
      logic [8*BusBytes-1:0] bytes;
      bytes = (8 * BusBytes)'(({word_i, previous_word_q} << {offset_q, 3'b000}) >> 8 * BusBytes);
      previous_word_q <= word_i;
      strobes_o <= strobes_q | (opens_q ? '0 : strobes_o);
      for (int quad = 0; quad < BusBytes / 4; quad++) begin
        data_o[32*quad+:32] <= (bytes[32*quad+:32] & lane_bits(strobes_q[4*quad+:4]))
            | (opens_q ? '0 : data_o[32*quad+:32]);
      end
      if (opens_q) begin
        length_q <= continues_q ? length_q + 1'b1 : '0;
        if (!continues_q) first_beat_q <= open_beat_q;
      end
    end
  end
endmodule
