top: skip_ahead
sources: [skip_ahead.sv]
parameters: {Depth: 4}
clock: clk
reset: {port: rst_n, active: 0}
reference: intersect
streams:
  a: {valid: a_valid, ready: a_ready, coordinate: a_coordinate, payload: a_payload, end: a_end}
  b: {valid: b_valid, ready: b_ready, coordinate: b_coordinate, payload: b_payload, end: b_end}
  out: {valid: out_valid, ready: out_ready, coordinate: out_coordinate, a: out_a, b: out_b, end: out_end}
