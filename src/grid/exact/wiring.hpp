// A legal layout while the exact stage works on it.
#pragma once

#include <vector>

#include "grid/exact/allowance.hpp"
#include "grid/exact/terrain.hpp"
#include "model/random.hpp"

namespace wb::exact {

// A way for one more connection of a job, over other jobs' wires.
struct Wish {
  int job = 0;
  std::vector<Node> way;      // Empty if the allowance ran out.
  std::vector<Node> clashes;  // Its cells that other wires hold.
};

class Wiring {
 public:
  static constexpr int nobody = -1;
  static constexpr std::size_t bytes_per_node = 24;  // With a search for a wish.

  Wiring(const Terrain& terrain, std::vector<Wire>& wires);

  const Terrain& terrain() const { return terrain_; }
  const Wire& wire(int job) const { return wires_[job]; }
  int holder(Node node) const { return holder_[node]; }
  int open() const { return open_; }
  std::vector<int> open_jobs() const;

  // Several wires may be replaced one after another, if they are legal together at the end.
  void replace(int job, Wire wire);

  // A way that crosses few cells of other wires, and differs from call to call.
  Wish wish(int job, Random& random, Allowance& allowance) const;

 private:
  void hold(int job);
  std::vector<Node> random_piece(int job, Random& random) const;

  const Terrain& terrain_;
  std::vector<Wire>& wires_;
  std::vector<int> holder_;  // By node: the job whose wire or pin is there.
  int open_ = 0;
};

}  // namespace wb::exact
