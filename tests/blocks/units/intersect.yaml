top: intersect_stream
sources: [../../../rtl/array/weft_intersect.sv, intersect_stream.sv]
parameters: {Width: 64}
clock: clk_i
reset: {port: clear_i, active: 1, cycles: 1}
reference: intersect.c
streams:
  in: {valid: valid_i, ready: ready_o, a: a_i, b: b_i}
  out: {valid: valid_o, ready: ready_i, match: match_o, last: last_o}
