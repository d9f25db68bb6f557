rounds:
  - a: {coordinate: [0, 2], payload: [1, -1]}
    b: {coordinate: [2], payload: [5]}
  - {a: {}, b: {}}
stalls: {a: 50, out: 90}
longest-stall: 8
waits-for-valid: true
noise: true
seed: 3
