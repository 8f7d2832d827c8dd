# Only one of the two nets fits, and the shorter costs less.
rows: 3
cols: 5
nets:
  - {name: across, pins: [[2, 1], [2, 5]]}
  - {name: down, pins: [[1, 2], [3, 2]]}
