# As limits-blocks.yaml, for the pixels and taps that `cartesian` holds at once.
options: {dataflow: cartesian, blocking: random, seed: 3}
layers:
  - name: tall-taps
    op: conv
    input: {shape: [1, 1, 530, 2], density: 0.02}
    weight: {shape: [1, 1, 529, 2], density: 0.05}
  - name: wide-taps
    op: conv
    input: {shape: [1, 1, 1, 1060], density: 0.02}
    weight: {shape: [1, 1, 1, 1059], density: 0.9}
  - name: narrow-block
    op: conv
    input: {shape: [1, 1, 1023, 2], density: 0.5}
    weight: {shape: [1, 1, 1, 1]}
  - name: tall-padding
    op: conv
    input: {shape: [1, 1, 600, 2], density: 0.05}
    weight: {shape: [1, 1, 2, 2]}
    dilation: [511, 1]
    pad: [511, 0, 0, 0]
  - name: many-phases
    op: conv
    input: {shape: [1, 63, 1, 1000], density: 0.02}
    weight: {shape: [1, 63, 1, 999], density: 0.02}
    stride: 999
  - name: many-lines-of-phases
    op: conv
    input: {shape: [1, 63, 1000, 1], density: 0.02}
    weight: {shape: [1, 63, 999, 1], density: 0.02}
    stride: 999
  - name: full-patches
    op: conv
    input: {shape: [1, 8, 16, 16]}
    weight: {shape: [4, 8, 3, 3]}
  - name: many-weights
    op: conv
    input: {shape: [1, 8, 1, 2]}
    weight: {shape: [255, 8, 1, 1]}
    requant: {scale: 0.001}
  - name: many-groups-of-sums
    op: conv
    input: {shape: [3, 21, 4, 8], density: 0.2}
    weight: {shape: [21, 1, 1, 1]}
    groups: 21
