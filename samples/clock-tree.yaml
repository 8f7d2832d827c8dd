# A net may have any number of pins. Its wire is a tree.
rows: 11
cols: 21
obstacles:
  - {from: [3, 5], to: [5, 9]}
  - {from: [7, 13], to: [9, 17]}
nets:
  - name: clk
    pins: [[6, 1], [2, 3], [10, 3], [2, 19], [10, 19], [6, 11]]
    expect: {max_length: 40}
