# Run it with `weft block dot.yaml`. docs/blocks.md in Weft's manual has every key.
top: dot
sources: [dot.sv]              # files or .f lists, from this folder
# includes: [include]
# parameters: {Width: 8}
clock: clk
reset: {port: rst, active: 1}

reference: dot                 # or intersect, union, project, ..., or a C file of your own
timing: timing.c               # optional: the cycles and gated edges to expect

streams:                       # a port may be a member or a slice: a_i.valid, "data[7:0]"
  a: {valid: a_valid, ready: a_ready, coordinate: a_coordinate, payload: a_payload, end: a_end}
  b: {valid: b_valid, ready: b_ready, coordinate: b_coordinate, payload: b_payload, end: b_end}
  out: {valid: sum_valid, ready: sum_ready, sum: sum}
