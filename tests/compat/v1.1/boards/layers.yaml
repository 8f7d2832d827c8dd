rows: 6
cols: 8
layers: 2
obstacles: [{from: [3, 3], to: [4, 4]}]
costs: {via: 3, bend: 1}
nets:
  - {name: +5V, pins: [[1, 1, 1], [6, 8, 2], [6, 1]]}
  - {name: 'clk, "fast"', pins: [[1, 8, 1], [5, 2, 1]]}
