top: weft_fifo
sources: [../../../rtl/common/weft_fifo.sv, ../../../rtl/common/weft_stream_check.sv]
includes: [../../../rtl]
parameters: {Depth: 4}
clock: clk_i
reset: {port: clear_i, active: 1, cycles: 1}
reference: fifo.c
streams:
  in: {valid: valid_i, ready: ready_o, data: data_i}
  out: {valid: valid_o, ready: ready_i, data: data_o}
