mode: independent
map: ["...#.", "...#."]
nets:
  - {name: near, pins: [[1, 1], [2, 3]]}
  - {name: far, pins: [[1, 1], [1, 5]], expect: {status: unreachable}}
