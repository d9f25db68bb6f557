top: typed
sources: [rtl/files.f]
parameters: {Spare: 70, Name: a union}
clock: tick
reset: {port: clear_n, active: low, cycles: 1}
ties: {mode: 5}
reference: union
streams:
  a:
    valid: a.valid
    ready: readies[0]
    coordinate: a.lanes[1].coordinate
    payload: a.lanes[1].payload
    end: a.kind
    signed: false
  b:
    valid: b_tvalid
    ready: readies[1]
    coordinate: b_tuser[47:8]
    payload: b_tdata[1]
    last: b_tlast
  out:
    valid: out_tvalid
    ready: out_tready
    coordinate: out_data[39:0]
    a: out_data[40+:12]
    b: out_data[63:52]
    last: out_tlast
