top: decoder_stream
sources: decoder.f
clock: clk_i
reset: {port: clear_i, active: 1}
ties: {job_i.input_format: 1}
reference: bitmask
streams:
  in: {valid: valid_i, ready: ready_o, data: data_i, keep: keep_i, size: size_i, end: end_i}
  out: {valid: valid_o, ready: ready_i, coordinate: coordinate_o, payload: payload_o, end: end_o}
