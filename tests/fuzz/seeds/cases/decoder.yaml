rounds: [{in: {size: 40, coordinate: [0, 2, 33], payload: [1, -1, 9]}}]
