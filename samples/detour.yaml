# Costs steer a wire: this one goes round the dear region, and with as few bends as it can.
rows: 7
cols: 15
costs:
  bend: 2
  regions:
    - {from: [2, 5], to: [7, 11], extra: 5}
start: [4, 1]
end: [4, 15]
expect: {length: 20}
