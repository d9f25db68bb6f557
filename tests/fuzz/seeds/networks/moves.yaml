network: 1
inputs: [{name: x, tensor: {values: [[0.25, -1.25], [3.0, 9.0]], scale: 0.5}, rounding: even}]
nodes:
  - {name: k, op: constant, tensor: {values: [[3], [100]], scale: 2}}
  - {name: j, op: concat, inputs: [x, k], axis: 1, output_scale: 1, zero_point: 2}
  - {name: p, op: pad, input: j, before: [1, 0], after: [0, 1], fill: 4}
  - {name: t, op: transpose, input: p, order: [1, 0]}
  - {name: r, op: reshape, input: t, shape: [2, 6]}
  - {name: y, op: table, input: r, function: gelu, output_scale: 0.25}
outputs: [y]
