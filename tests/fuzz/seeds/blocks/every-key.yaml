top: dot
sources: dot.sv
includes: [include]
defines: {WIDTH: 8, FAST: }
clock: clk
reset: {port: rst, active: high, cycles: 2}
ties: {"b_coordinate[7]": 1'b1}
timeout: 100
waits-for-valid: false
inputs-change: rise
reference: {name: project, offset: 3, low: 1, high: 90}
streams:
  in: {valid: a_valid, ready: a_ready, coordinate: a_coordinate, payload: a_payload, last: a_end, max-length: 9}
  out: {valid: sum_valid, ready: none, coordinate: "sum[15:0]", payload: "sum[16+:8]", end: b_ready}
