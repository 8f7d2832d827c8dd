# No wire can reach E. Saying so in `expect` makes the board pass; the result names a cell to clear.
map: |
  S.........
  .....####.
  .....#.E#.
  .....####.
expect: {status: unreachable}
