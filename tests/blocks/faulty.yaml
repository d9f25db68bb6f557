top: faulty
sources: [faulty.sv]
clock: clk
reset: {port: rst, active: 1}
ties: {fault: 0}
timeout: 200
reference: products.c
streams:
  a: {valid: a_valid, ready: a_ready, coordinate: a_coordinate, payload: a_payload, end: a_end}
  b: {valid: b_valid, ready: b_ready, coordinate: b_coordinate, payload: b_payload, end: b_end}
  out: {valid: out_valid, ready: out_ready, coordinate: out_coordinate, product: out_product, end: out_end}
