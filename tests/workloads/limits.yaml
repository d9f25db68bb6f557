# Each layer is long in one rank and short in the others, so that it sets the high bits of some
# counts and offsets in few cycles. `make coverage` runs them.
layers:
  - name: many-images
    op: conv
    input: {shape: [8191, 1, 1, 1], density: 0.02}
    weight: {shape: [1, 1, 1, 1]}
    requant: {scale: 0.01}
  - name: many-lines
    op: conv
    input: {shape: [1, 1, 65535, 1], density: 0.02}
    weight: {shape: [1, 1, 1, 1]}
    stride: 31
  - name: many-pixels
    op: conv
    input: {shape: [1, 1, 1, 65535], density: 0.02}
    weight: {shape: [1, 1, 1, 1]}
    stride: 15
    requant: {scale: 0.01}
    options: {output-format: rle}
  - name: many-filters
    op: matmul
    a: {shape: [1, 255], density: 0.01}
    b: {shape: [255, 4224], density: 0.003}
    bias: {shape: [4224]}
    requant: {scale: 0.01}
  - name: many-groups
    op: conv
    input: {shape: [1, 4095, 1, 1], density: 0.1}
    weight: {shape: [4095, 1, 1, 1]}
    groups: 4095
  - name: large-images
    op: conv
    input: {shape: [3, 63, 1023, 1023], density: 0.00001}
    weight: {shape: [1, 63, 1, 1]}
    stride: 511
  - name: full-buffers
    op: conv
    input: {shape: [1, 8190, 2, 2], density: 0.9, format: csr}
    weight: {shape: [2, 4095, 2, 2], density: 0.02}
    groups: 2
  - name: full-block
    op: conv
    input: {shape: [3, 1, 15, 15], density: 0.1}
    weight: {shape: [256, 1, 1, 1], density: 0.1}
    stride: 7
    requant: {scale: 0.01}
  - name: many-results
    op: conv
    input: {shape: [3, 1, 31, 63], density: 0.3}
    weight: {shape: [7, 1, 1, 1]}
    requant: {scale: 0.01}
    options: {output-format: bitmask}
  - name: long-reach
    op: conv
    input: {shape: [1, 1, 2, 32000], density: 0.02}
    weight: {shape: [1, 1, 2, 3]}
    dilation: [1, 8191]
    stride: 1022
    pad: [0, 4095, 0, 0]
  - name: tall-reach
    op: conv
    input: {shape: [1, 1, 10000, 2], density: 0.02}
    weight: {shape: [1, 1, 3, 2]}
    dilation: [4095, 1]
    stride: 2047
    pad: [4095, 0, 0, 0]
  - name: deep-images
    op: conv
    input: {shape: [31, 2015, 1, 1], density: 0.02}
    weight: {shape: [1, 2015, 1, 1], density: 0.1}
  - name: deep-lines
    op: conv
    input: {shape: [1, 2015, 31, 1], density: 0.02}
    weight: {shape: [1, 2015, 16, 1], density: 0.01}
    stride: 15
  - name: deep-pixels
    op: conv
    input: {shape: [1, 2015, 1, 31], density: 0.02}
    weight: {shape: [1, 2015, 1, 2], density: 0.01}
    dilation: 19
    stride: 11
