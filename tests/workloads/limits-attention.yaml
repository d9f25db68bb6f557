# As limits.yaml, for attention. The given scales make the logits huge.
layers:
  - name: many-heads
    op: attention
    q: {shape: [130, 1, 3]}
    k: {shape: [65, 1, 3]}
    v: {shape: [65, 1, 1]}
  - name: many-keys
    op: attention
    q: {shape: [2, 15, 255], density: 0.05}
    k: {shape: [2, 65535, 255], density: 0.001}
    v: {shape: [2, 65535, 255], density: 0.001}
    mask: causal
    window: 40
    scale: 0.0626
  - name: few-live-tiles
    op: attention
    q: {shape: [1, 16, 4]}
    k: {shape: [1, 8191, 4]}
    v: {shape: [1, 8191, 4]}
    mask: {shape: [16, 8191], density: 0.0005}
    scale: 0.5
  - name: spilled-scores
    op: attention
    q: {shape: [1, 16, 2]}
    k: {shape: [1, 600, 2]}
    v: {shape: [1, 600, 2]}
    scale: 0.7071
    options: {passes: 3}
  - name: many-queries
    op: attention
    q: {shape: [1, 2100, 1]}
    k: {shape: [1, 1000, 1]}
    v: {shape: [1, 1000, 1]}
    mask: {shape: [2100, 1000], density: 0.00002}
  - name: shared-keys
    op: attention
    q: {shape: [130, 1, 1]}
    k: {shape: [1, 1, 1]}
    v: {shape: [1, 1, 1]}
  - name: many-live-tiles
    op: attention
    q: {shape: [1, 3, 4]}
    k: {shape: [1, 2100, 4]}
    v: {shape: [1, 2100, 1]}
    mask: {shape: [3, 2100], density: 0.3}
    scale: 40
  - name: many-masks
    op: attention
    q: {shape: [74, 1, 2]}
    k: {shape: [2, 200, 2]}
    v: {shape: [2, 200, 1]}
    mask: {shape: [74, 1, 200], density: 0.1}
  - name: long-heads
    op: attention
    q: {shape: [15, 1, 1]}
    k: {shape: [15, 139263, 1], density: 0.01}
    v: {shape: [15, 139263, 1], density: 0.01}
    mask: causal
    window: 2100
