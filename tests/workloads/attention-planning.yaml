# Layers whose fastest formats are not all their smallest.
layers:
  - {name: decoding, op: attention, q: {shape: [2, 1, 64], scale: 0.014},
     k: {shape: [2, 512, 64], scale: 0.014, density: 0.3}, v: {shape: [2, 512, 64], density: 0.3}}
  - {name: nearly-empty, op: attention, q: {shape: [2, 1, 64], scale: 0.014},
     k: {shape: [2, 512, 64], scale: 0.014, density: 0.03}, v: {shape: [2, 512, 64], density: 0.03}}
  - {name: nearly-full, op: attention, q: {shape: [2, 1, 80], scale: 0.014},
     k: {shape: [2, 300, 80], scale: 0.014, density: 0.8}, v: {shape: [2, 300, 80], density: 0.8}}
  - {name: short-heads, op: attention, q: {shape: [4, 2, 12], scale: 0.03, density: 0.2},
     k: {shape: [4, 200, 12], scale: 0.03, density: 0.2}, v: {shape: [4, 200, 12], density: 0.2}}
  - {name: few-keys, op: attention, q: {shape: [6, 40, 48], scale: 0.02, density: 0.1},
     k: {shape: [6, 9, 48], scale: 0.02, density: 0.1}, v: {shape: [6, 9, 48], density: 0.1}}
  - {name: window, op: attention, q: {shape: [1, 200, 40], scale: 0.02, density: 0.5},
     k: {shape: [1, 200, 40], scale: 0.02, density: 0.1}, v: {shape: [1, 200, 40], density: 0.5},
     mask: causal, window: 24}
