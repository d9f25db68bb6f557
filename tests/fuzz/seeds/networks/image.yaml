network: 1
options: {array: 2x4}
inputs: [{name: x, tensor: {shape: [1, 4, 4, 2], density: 0.5}}]
nodes:
  - {name: c, op: conv, input: x, weight: {shape: [2, 2, 3, 3]}, pad: 1, stride: 1, groups: 1, requant: {scale: 0.004}}
  - {name: s, op: add, inputs: [c, x], output_scale: 2, clamp: [0, 127]}
  - {name: p, op: mean, input: s}
  - {name: l, op: matmul, a: p, b: {shape: [2, 3]}, bias: [1, 2, 3], requant: {scale: 0.01}, output_scale: 0.1}
  - {name: y, op: softmax, input: l, beta: 1}
outputs: [{from: y, type: float32, shape: [1, 3], expect: [[0.1, 0.2, 0.7]], tolerance: any}]
