network: 1
inputs: [{name: x, tensor: {shape: [1, 2, 4, 4], zero_point: 130}, order: [0, 2, 3, 1]}]
nodes:
  - {name: m, op: max_pool, input: x, size: [2, 2], stride: 1, pad: [0, 0, 1, 1]}
  - {name: a, op: average_pool, input: m, size: 2, pad: 1, round_from: -128}
  - {name: e, op: mean, input: a, size: 2, stride: [1, 2], output_scale: 0.5, zero_point: 3}
outputs: [e, {from: m, name: z, type: uint8, order: [0, 3, 1, 2]}]
