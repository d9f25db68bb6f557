top: dot
sources: [dot.sv]
clock: clk
reset: {port: rst, active: 1}
reference: dot
streams:
  a: {valid: a_valid, ready: a_ready, coordinate: a_coordinate, payload: a_payload, end: a_end, tensor: coordinate.mtx}
  b: {valid: b_valid, ready: b_ready, coordinate: b_coordinate, payload: b_payload, end: b_end}
  out: {valid: sum_valid, ready: sum_ready, sum: sum}
