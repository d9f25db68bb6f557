network: 1
inputs: [{name: x, tensor: {shape: [2, 3, 4], scale: 0.02}}]
nodes:
  - {name: t, op: table, input: x, table: {shape: [256], fill: 7}}
  - {name: y, op: attention, q: x, k: x, v: t, scale: 0.5, mask: causal, window: 2, output_scale: 0.01}
outputs: [y]
