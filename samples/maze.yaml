# A board can be drawn: '#' is blocked, and S and E are the wire's ends.
map: |
  S..#...........#....
  ##.#.#########.#.##.
  ...#.#.......#...#..
  .###.#.#####.#####.#
  .....#.#..E#.....#..
  .#####.#.#######.##.
  .......#............
expect: {status: routed}
