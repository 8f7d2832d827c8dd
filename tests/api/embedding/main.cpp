#include <iostream>
#include <wirebatch/wirebatch.hpp>

int main() {
  wirebatch::Board board(5, 6);
  board.block({2, 3});
  board.block({3, 4}, {3, 5});
  board.add_net("clk", {{2, 1}, {4, 6}});

  for (const wirebatch::Wire& wire : board.route().wires) {
    if (wire.status != wirebatch::Status::routed) return 1;
    std::cout << wire.net << ", length " << wire.figures.length << ':';
    for (const wirebatch::Position& cell : wire.paths[0]) std::cout << ' ' << cell.row << ',' << cell.col;
    std::cout << '\n';
  }
}
