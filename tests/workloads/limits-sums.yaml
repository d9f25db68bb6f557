# As limits.yaml, for the ranks that are summed over. These take `cartesian` millions of cycles.
layers:
  - name: tall-filter
    op: conv
    input: {shape: [1, 1, 8191, 1], density: 0.02}
    weight: {shape: [2, 1, 8191, 1], density: 0.1}
  - name: wide-filter
    op: conv
    input: {shape: [1, 1, 1, 32767], density: 0.02}
    weight: {shape: [1, 1, 1, 32767], density: 0.1}
  - name: dilated-filter
    op: conv
    input: {shape: [1, 1, 2, 32767], density: 0.05}
    weight: {shape: [1, 1, 2, 2047], density: 0.1}
    dilation: [1, 16]
    stride: 15
  - name: long-sums
    op: matmul
    a: {shape: [1, 4194303], density: 0.0002}
    b: {shape: [4194303, 1], density: 0.0002}
  - name: whole-tall-filter
    op: conv
    input: {shape: [1, 7, 8190, 1], density: 0.01}
    weight: {shape: [1, 7, 8189, 1], density: 0.01}
    options: {blocking: random, seed: 3}
  - name: whole-wide-filter
    op: conv
    input: {shape: [1, 7, 1, 8192], density: 0.01}
    weight: {shape: [1, 7, 1, 4095], density: 0.01}
    dilation: 2
    options: {blocking: random, seed: 3}
