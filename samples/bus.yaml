# Two chips, a connector and two layers. Nets compete for room, and cross by changing layer.
name: memory bus
rows: 22
cols: 48
layers:
  - name: top
  - name: bottom
obstacles:
  - {from: [4, 5], to: [16, 10], layer: 1}    # the processor
  - {from: [4, 37], to: [16, 42], layer: 1}   # the memory
  - {from: [8, 22], to: [12, 25]}             # a mounting hole, on every layer
costs: {via: 4, bend: 1}
nets:
  # A pin with a layer is a surface pad.
  - {name: D0, pins: [[5, 11, 1], [9, 36, 1]]}
  - {name: D1, pins: [[7, 11, 1], [5, 36, 1]]}
  - {name: D2, pins: [[9, 11, 1], [7, 36, 1]]}
  - {name: D3, pins: [[11, 11, 1], [15, 36, 1]]}
  - {name: D4, pins: [[13, 11, 1], [11, 36, 1]]}
  - {name: D5, pins: [[15, 11, 1], [13, 36, 1]]}
  # A pin without one goes through the board, like these of the connector in row 21.
  - {name: clk, pins: [[21, 21], [17, 9, 1], [17, 38, 1]]}
  - {name: reset, pins: [[21, 27], [17, 6, 1]]}
  - {name: +5V, pins: [[21, 18], [3, 8, 1], [3, 39, 1]]}
  - {name: GND, pins: [[21, 30], [13, 4, 1], [13, 43, 1]]}
expect: {status: routed, max_length: 380}
