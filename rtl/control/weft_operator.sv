// The table of operators. A row has a check of the descriptor, a walker that cuts the job into
// blocks, and the fields that the other units must see changed. Only `op`'s walker runs.
`include "pkg/weft_checks.svh"
module weft_operator
  import weft_pkg::*;
#(
    parameter build_t Build = '0,
    parameter traits_t Traits = '0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t descriptor_i,
    output descriptor_t job_o,  // as the other units see it
    input  logic        engine_accepts_i,
    output logic        refused_o,

    output logic   valid_o,
    input  logic   ready_i,
    output block_t block_o,
    output logic   take_summary_o,  // of a mask, which only the walker reads

    /* verilator lint_off UNUSEDSIGNAL */  // by some operators
    input attention_reply_t attention_i,
    input write_status_t    write_status_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Conv = int'(OpConv), Attention = int'(OpAttention);

  logic [OpCount-1:0] runs, accepts, valids;
  block_t conv_block, attention_block;
  logic well_formed, too_large;

  assign runs = Traits.operators & OpCount'(1) << descriptor_i.op;
  assign refused_o = !well_formed || (runs & accepts) == '0 || too_large;
  assign valid_o = valids != '0;
  assign block_o = runs[Attention] ? attention_block : conv_block;

  always_comb begin
    job_o = descriptor_i;
    if (runs[Attention]) job_o = weft_attention_pkg::as_matmuls(descriptor_i);
  end

  weft_descriptor_check #(Build.bus_bytes) u_check (
      .job_i(descriptor_i),
      .accepts_o(well_formed)
  );

  weft_conv_check #(Build.bus_bytes, Traits.takes_maximum) u_conv_check (
      .job_i(descriptor_i),
      .engine_accepts_i,
      .accepts_o(accepts[Conv])
  );

  weft_block_walker #(Traits) u_walker (
      .clear_i(clear_i || !runs[Conv]),
      .job_i(descriptor_i),
      .valid_o(valids[Conv]),
      .block_o(conv_block),
      .too_large_o(too_large),
      .*
  );

  if (Traits.operators[Attention]) begin : g_attention
    weft_attention_check #(Build) u_check (
        .job_i(descriptor_i),
        .accepts_o(accepts[Attention])
    );

    weft_attention_walker #(Build.rows) u_attention_walker (
        .clear_i(clear_i || !runs[Attention]),
        .job_i(descriptor_i),
        .valid_o(valids[Attention]),
        .block_o(attention_block),
        .*
    );
  end else begin : g_no_attention
    assign {accepts[Attention], valids[Attention], attention_block, take_summary_o} = '0;
  end

  `WEFT_STREAM(u_block_check, valid_o, ready_i, block_o)
endmodule
