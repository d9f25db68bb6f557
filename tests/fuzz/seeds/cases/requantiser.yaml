rounds: [{in: {sum: -300, multiplier: 1073741824, shift: 3}}]
