# The classic example. A position is [row, col], counted from 1 at the top left.
rows: 5
cols: 6
obstacles: [[1, 6], [2, 3], [3, 4], [3, 5], [5, 1]]
start: [2, 1]
end: [4, 6]
expect: {length: 7}
