rows: 3
cols: 5
obstacles: [{from: [1, 3], to: [3, 3]}]
start: [2, 1]
end: [2, 5]
