rows: 3
colls: 5
start: [1, 1]
end: [3, 5]
