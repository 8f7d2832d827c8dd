#include "grid/exact/crossing_proof.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "grid/exact/contacts.hpp"

namespace wb::exact {
namespace {

// A drawing is the clockwise order of the ends at each point. An end that is not placed yet is a point of its
// own. Placing it keeps the drawing plane if its gap is in the same face, or in a part not yet linked to it.
class Drawing {
 public:
  Drawing(const Contacts& contacts, Allowance& allowance)
      : posts_(contacts.posts),
        allowance_(allowance),
        next_(std::size_t{2} * contacts.edge_count),
        face_mark_(next_.size()),
        parent_(contacts.edge_count),
        part_size_(contacts.edge_count, 1) {
    std::iota(next_.begin(), next_.end(), 0);
    std::iota(parent_.begin(), parent_.end(), 0);
    for (const std::vector<int>& outline : contacts.outlines) {
      for (std::size_t index = 1; index < outline.size(); ++index) attach(outline[index], outline[index - 1]);
    }
  }

  // True also if the allowance runs out. `open` is the number of further pieces that jobs may fall into.
  bool may_exist(std::size_t post, int open) {
    constexpr std::uint64_t calls_between_clock_reads = 1024;
    if (post == posts_.size() || allowance_.left() == 0) return true;
    if (++calls_ % calls_between_clock_reads == 0 && allowance_.is_spent()) return true;
    allowance_.spend(1 + pieces_.size() / 16);
    const int job = posts_[post].job;
    const int first = posts_[post].ends.front();
    bool is_first_of_job = true;
    for (std::size_t index = pieces_.size(); index-- > 0;) {
      if (job != Contacts::any_job && pieces_[index].job != job) continue;
      is_first_of_job = false;
      if (may_place(post, 0, pieces_[index].end, pieces_[index].end, open)) return true;
    }
    // A gate that none of these pieces takes is a point of its own.
    if (job == Contacts::any_job) return may_place(post, 1, first, first, open);
    if (!is_first_of_job && open == 0) return false;
    pieces_.push_back({job, first});
    const bool exists = may_place(post, 1, first, first, is_first_of_job ? open : open - 1);
    pieces_.pop_back();
    return exists;
  }

 private:
  struct Piece {
    int job;
    int end;  // Any that is placed on it.
  };

  // Tries the post's end number `index` in each gap from the one after `from` to the one before `until`.
  bool may_place(std::size_t post, std::size_t index, int from, int until, int open) {
    const std::vector<int>& ends = posts_[post].ends;
    if (index == ends.size()) return may_exist(post + 1, open);
    const int end = ends[index];
    const bool is_linked = part_of(end) == part_of(from);
    if (is_linked) mark_face(end);
    std::vector<int> gaps;
    do {
      if (!is_linked || face_mark_[next_[from]] == marks_) gaps.push_back(from);
      from = next_[from];
    } while (from != until);
    allowance_.spend(4);
    return std::ranges::any_of(gaps, [&](int after) {
      const int joined = attach(end, after);
      const bool exists = may_place(post, index + 1, end, ends.front(), open);
      detach(end, after, joined);
      return exists;
    });
  }

  void mark_face(int start) {
    std::uint64_t length = 0;
    ++marks_;
    for (int end = start; face_mark_[end] != marks_; end = next_[end ^ 1], ++length) face_mark_[end] = marks_;
    allowance_.spend(length / 4);
  }

  int part_of(int end) const {
    int edge = end / 2;
    while (parent_[edge] != edge) edge = parent_[edge];
    return edge;
  }

  // Returns the part that was joined to another, or -1.
  int attach(int end, int after) {
    std::swap(next_[end], next_[after]);
    int small = part_of(end);
    int large = part_of(after);
    if (small == large) return -1;
    if (part_size_[small] > part_size_[large]) std::swap(small, large);
    parent_[small] = large;
    part_size_[large] += part_size_[small];
    return small;
  }

  void detach(int end, int after, int joined) {
    std::swap(next_[end], next_[after]);
    if (joined >= 0) part_size_[std::exchange(parent_[joined], joined)] -= part_size_[joined];
  }

  const std::vector<Contacts::Post>& posts_;
  Allowance& allowance_;
  std::vector<int> next_;  // By end: the next one clockwise at its point.
  std::vector<std::uint64_t> face_mark_;
  std::uint64_t marks_ = 0;
  std::uint64_t calls_ = 0;
  std::vector<int> parent_;  // By edge: a union-find that can be undone.
  std::vector<int> part_size_;
  std::vector<Piece> pieces_;
};

}  // namespace

int open_by_crossing(const Terrain& terrain, std::span<const int> jobs, int most, Allowance& allowance) {
  constexpr int most_contacts = 500;  // The search recurses for each.
  int open = 0;
  for (const bool with_gates : {false, true}) {
    if (terrain.fabric().board().layer_count() > 1 || open == most || allowance.is_spent()) break;
    const Contacts contacts = find_contacts(terrain, jobs, with_gates, allowance);
    if (contacts.edge_count > most_contacts) break;
    Drawing drawing(contacts, allowance);
    while (open < most && !drawing.may_exist(0, open)) ++open;
  }
  return open;
}

}  // namespace wb::exact
