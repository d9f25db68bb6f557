# As limits.yaml, for blocks larger than the planner would choose. This seed draws most ranks whole.
options: {blocking: random, seed: 3}
layers:
  - name: tall-block
    op: conv
    input: {shape: [1, 1, 2047, 1], density: 0.1}
    weight: {shape: [1, 1, 1, 1]}
    requant: {scale: 0.01}
  - name: wide-block
    op: conv
    input: {shape: [1, 1, 1, 2047], density: 0.1}
    weight: {shape: [1, 1, 1, 1]}
    requant: {scale: 0.01}
  - name: long-block
    op: conv
    input: {shape: [1023, 40, 1, 1], density: 0.01}
    weight: {shape: [1, 40, 1, 1]}
    requant: {scale: 0.01}
  - name: strided-filter
    op: conv
    input: {shape: [1, 2015, 15, 2], density: 0.01}
    weight: {shape: [1, 2015, 15, 2], density: 0.01}
    stride: 15
  - name: deep-groups
    op: conv
    input: {shape: [1, 31255, 1, 1], density: 0.02}
    weight: {shape: [47, 665, 1, 1], density: 0.1}
    groups: 47
  - name: deep-filters
    op: matmul
    a: {shape: [1, 1995], density: 0.02}
    b: {shape: [1995, 31], density: 0.05}
  - name: long-run
    op: matmul
    a: {shape: [1, 63487], density: 0.01}
    b: {shape: [63487, 1], density: 0.01}
  - name: full-groups
    op: conv
    input: {shape: [1, 256, 1, 7], density: 0.5}
    weight: {shape: [256, 1, 1, 1]}
    groups: 256
    requant: {scale: 0.01}
  - name: deep-lines
    op: conv
    input: {shape: [1, 1005, 61, 1], density: 0.02}
    weight: {shape: [1, 1005, 1, 1], density: 0.1}
    options: {seed: 5}
  - name: deep-pixels
    op: conv
    input: {shape: [1, 1005, 1, 61], density: 0.02}
    weight: {shape: [1, 1005, 1, 1], density: 0.1}
    options: {seed: 6}
  - name: deep-images
    op: conv
    input: {shape: [61, 1005, 1, 1], density: 0.02}
    weight: {shape: [1, 1005, 1, 1], density: 0.1}
    options: {seed: 6}
  - name: far-images
    op: conv
    input: {shape: [31, 33, 1021, 1019], density: 0.000001}
    weight: {shape: [1, 33, 1, 1]}
    stride: 1021
    options: {seed: 6}
