# A causal mask that hides whole windows of values, since these are narrower than a slice.
options:
  mode: dense
  array: 3x2
  intersect-window: 4
  intersect-depth: 32
  buffer-size: 4096
  bus-width: 32
layers:
  - name: hidden-windows
    op: attention
    q: {values: [[[[127, 127, 127, 127], [127, 127, 127, 127]]]], zero_point: 127}
    k: {values: [[[[246, 141, 164, 209], [14, 183, 104, 42], [139, 120, 48, 157], [194, 243, 145, 61], [110, 94, 87, 111]]]], zero_point: 128, format: 'csr'}
    v: {values: [[[[-128, -128, -128, -128, -128], [-128, -128, -128, -128, -128], [-128, 118, -128, -128, -128], [-128, -128, -128, 63, -128], [-128, -128, -59, -128, -128]]]], zero_point: -128}
    scale: 0.0156
    mask: causal
