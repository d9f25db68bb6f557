top: requantiser_stream
sources: [../../../rtl/weft_pkg.sv, ../../../rtl/store/weft_requantiser.sv, requantiser_stream.sv]
clock: clk_i
reset: {port: clear_i, active: 1}
ties:
  job_i.requantise: 1
  job_i.output_zero_point: -5
  job_i.clamp_low: -120
  job_i.clamp_high: 125
  tag_i.narrow: 1
  tag_i.filters: 1
reference: {name: requantise, zero_point: -5, low: -120, high: 125}
streams:
  in: {valid: valid_i, ready: none, sum: sum_i, multiplier: multiplier_i, shift: shift_i}
  out: {valid: valid_o, ready: none, result: result_o}
