# In independent mode each net has the board to itself, so wires may cross and share pins.
map_file: warehouse.txt
mode: independent
x-dock: &dock [7, 1]
nets:
  - {name: bolts, pins: [*dock, [1, 6]], expect: {length: 11}}
  - {name: cable, pins: [*dock, [4, 12]], expect: {length: 14}}
  - {name: fuses, pins: [*dock, [1, 17]], expect: {length: 22}}
