#include "grid/exact/contacts.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

namespace wb::exact {
namespace {

// Clockwise from the top, so the even ones are straight.
constexpr std::array<Position, 8> compass{
    {{-1, 0, 0}, {-1, 1, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}, {1, -1, 0}, {0, -1, 0}, {-1, -1, 0}}};

Position toward(const Position& at, int way) { return moved(at, compass[way & 7]); }

class ContactFinder {
 public:
  ContactFinder(const Terrain& terrain, Allowance& allowance)
      : fabric_(terrain.fabric()), allowance_(allowance) {}

  void add_post(int job, Node node) {
    post_at_.emplace(node, static_cast<int>(posts_.size()));
    posts_.push_back({job, fabric_.position(node)});
  }

  Contacts find() {
    contacts_ = {};
    for (Post& post : posts_) post.ends.fill(unseen);
    for (Post& post : posts_) {
      for (int way = 0; way < 8; ++way) {
        if (post.ends[way] == unseen) look(post, way);
      }
    }
    for (const Post& post : posts_) {
      std::vector<int> ends;
      for (const int end : post.ends) {
        if (end >= 0) ends.push_back(end);
      }
      if (!ends.empty()) contacts_.posts.push_back({post.job, std::move(ends)});
    }
    return std::move(contacts_);
  }

  // Those that `find` came past.
  const std::set<Node>& gates() const { return gates_; }

 private:
  static constexpr int unseen = -1;
  static constexpr int needless = -2;

  struct Post {
    int job = 0;
    Position at;
    std::array<int, 8> ends{};  // By way.
  };

  bool is_free(const Position& at) const {
    return fabric_.board().contains(at) && !fabric_.is_wall(fabric_.node(at));
  }
  Post* post_at(const Position& at) {
    if (!fabric_.board().contains(at)) return nullptr;
    const auto found = post_at_.find(fabric_.node(at));
    return found == post_at_.end() ? nullptr : &posts_[found->second];
  }
  bool is_solid(const Position& at) { return !is_free(at) && post_at(at) == nullptr; }
  bool is_clear(const Position& at) { return is_free(at) && post_at(at) == nullptr; }

  // A contact by a corner adds nothing where a cell beside it already links the two.
  void look(Post& post, int way) {
    const bool is_straight = way % 2 == 0;
    const Position before = toward(post.at, way - 1);
    const Position after = toward(post.at, way + 1);
    if (Post* other = post_at(toward(post.at, way))) {
      if (!is_straight && !(is_clear(before) && is_clear(after))) return;
      post.ends[way] = 2 * contacts_.edge_count++;
      other->ends[way ^ 4] = post.ends[way] + 1;
    } else if (is_solid(toward(post.at, way))) {
      if (is_straight) return follow_outline(post.at, way);
      if (!is_solid(before) && !is_solid(after)) follow_outline(after, (way + 7) & 7);
    }
  }

  // Walks once round an obstacle, keeping it on the right.
  void follow_outline(const Position& start, int start_side) {
    std::vector<int*> touching;
    const Post* last = nullptr;
    const auto touch = [&](const Position& at, int way) {
      Post* post = post_at(at);
      if (post == nullptr) return;
      post->ends[way & 7] = needless;
      if (post != last) touching.push_back(&post->ends[way & 7]);
      last = post;
    };
    Position at = start;
    int side = start_side;
    do {
      allowance_.spend(4);
      touch(at, side);
      note_gate(at, side);
      const Position ahead = toward(at, side - 2);
      if (is_solid(ahead)) {
        side = (side + 6) & 7;
      } else if (is_solid(toward(ahead, side))) {
        at = ahead;
      } else {
        touch(ahead, side + 1);
        at = toward(ahead, side);
        side = (side + 2) & 7;
      }
    } while (at != start || side != start_side);
    if (touching.size() < 2) return;
    std::vector<int>& outline = contacts_.outlines.emplace_back();
    for (int* end : touching) {
      *end = 2 * contacts_.edge_count++;
      outline.push_back(*end + 1);
    }
  }

  // The first cell of a corridor stands for all of it.
  void note_gate(const Position& at, int side) {
    const auto is_gap = [&](const Position& cell) {
      return is_clear(cell) && is_solid(toward(cell, side)) && is_solid(toward(cell, side + 4));
    };
    if (is_gap(at) && !is_gap(toward(at, side % 4 == 0 ? 6 : 0))) gates_.insert(fabric_.node(at));
  }

  const GridFabric& fabric_;
  Allowance& allowance_;
  std::vector<Post> posts_;
  std::unordered_map<Node, int> post_at_;
  std::set<Node> gates_;
  Contacts contacts_;
};

}  // namespace

Contacts find_contacts(const Terrain& terrain, std::span<const int> jobs, bool with_gates,
                       Allowance& allowance) {
  constexpr std::size_t most_gates = 12;  // Each multiplies the cases to be tried.
  ContactFinder finder(terrain, allowance);
  for (const int job : jobs) {
    for (const Terminal& terminal : terrain.jobs()[job].terminals) finder.add_post(job, terminal.front());
    allowance.spend(30 * terrain.jobs()[job].terminals.size());
  }
  Contacts contacts = finder.find();
  if (!with_gates || finder.gates().size() > most_gates) return contacts;
  for (const Node gate : finder.gates()) finder.add_post(Contacts::any_job, gate);
  return finder.find();
}

}  // namespace wb::exact
