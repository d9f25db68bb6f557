# Heads that share K and V, under each kind of mask. The four heads of a key head fit one block.
layers:
  - &causal
    name: causal
    op: attention
    q: {shape: [2, 8, 3, 16], scale: 0.02}
    k: {shape: [2, 2, 130, 16], scale: 0.02}
    v: {shape: [2, 2, 130, 16]}
    mask: causal
  - {<<: *causal, name: window, window: 40}
  - {<<: *causal, name: shared, mask: {shape: [3, 130], density: 0.5}}
  - {<<: *causal, name: per-sequence, mask: {shape: [2, 1, 3, 130], density: 0.5}}
  - {<<: *causal, name: padding, mask: {shape: [2, 1, 1, 130], density: 0.5}}
  - {<<: *causal, name: per-head, mask: {shape: [1, 8, 3, 130], density: 0.01}}
  - {<<: *causal, name: per-head-padding, mask: {shape: [2, 8, 1, 130], density: 0.5}}
  - <<: *causal
    name: per-head-decoding
    q: {shape: [2, 8, 1, 16], scale: 0.02}
    mask: {shape: [2, 8, 1, 130], density: 0.5}
