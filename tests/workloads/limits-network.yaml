# As limits.yaml, for a program. The large input lives to the end, so the other tensors lie high in the arena.
network: 1
inputs:
  - {name: large, tensor: {shape: [1, 8191, 8127, 1], density: 0.00001}}
  - {name: image, tensor: {shape: [1, 31, 15, 16], density: 0.7}}
nodes:
  - {name: features, op: conv, input: image, weight: {shape: [16, 16, 1, 1], density: 0.3}, requant: {scale: 0.004}}
  - {name: sum, op: add, inputs: [features, image], output_scale: 1.7}
  - {name: curved, op: table, input: sum, function: tanh}
  - {name: pooled, op: max_pool, input: curved}
  - {name: corners, op: conv, input: large, weight: {shape: [16, 1, 1, 1]}, stride: 8191, requant: {scale: 0.01}}
  - {name: joined, op: add, inputs: [pooled, corners], output_scale: 2}
outputs: [joined]
