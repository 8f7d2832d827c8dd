// Writes the routed board: the input's own text, with the new wiring put in.
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "formats/kicad/board_text.hpp"
#include "formats/kicad/wiring.hpp"

namespace wb::kicad {
namespace {

class RoutedWriter {
 public:
  RoutedWriter(const BoardText& board, const Pcb& pcb) : board_(board), pcb_(pcb) {
    const std::size_t first_line = board.text.find('\n');
    if (first_line != std::string::npos && first_line > 0 && board.text[first_line - 1] == '\r')
      line_end_ = "\r\n";
    const std::vector<std::optional<int>> kept = kept_wiring(board, pcb);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const WiringText& item = board.wiring[i];
      if (kept[i] || item.layers == 0) {
        ids_.insert(item.id);
      } else {
        cuts_.push_back(item.span);
        changes_.push_back({item.layers, item.box});
      }
    }
  }

  void add(int net, const Copper& copper) {
    for (const Track& track : copper.tracks) {
      changes_.push_back({only_layer(track.layer), bounds({track.points, track.width / 2})});
      for (std::size_t i = 1; i < track.points.size(); ++i) {
        add_item("segment", {place("start", track.points[i - 1]), place("end", track.points[i]),
                             fmt::format("(width {})", millimetres(track.width)),
                             fmt::format("(layer {})", layer_name(track.layer)), board_.nets.reference(net)});
      }
    }
    for (const Via& via : copper.vias) {
      const ViaType& type = pcb_.via_types[via.type];
      const ViaSize size = size_of(type);
      changes_.push_back({all_layers, bounds({{via.at}, size.diameter / 2})});
      add_item(via_keywords(type.kind),
               {place("at", via.at), fmt::format("(size {})", millimetres(size.diameter)),
                fmt::format("(drill {})", millimetres(size.drill)),
                fmt::format("(layers {} {})", layer_name(type.shapes.front().layer),
                            layer_name(type.shapes.back().layer)),
                board_.nets.reference(net)});
    }
  }

  std::string write() && {
    cut_stale_fills();
    cuts_.push_back({board_.insert_at, board_.insert_at});
    std::ranges::sort(cuts_, {}, [](const Span& cut) { return std::pair(cut.begin, cut.end); });
    const std::string& text = board_.text;
    std::string routed;
    routed.reserve(text.size() + added_.size());
    std::size_t done = 0;
    for (const Span& cut : cuts_) {
      std::size_t until = cut.begin;
      while (until > done && sexpr::is_space(text[until - 1])) --until;
      routed.append(text, done, until - done);
      if (cut.begin == cut.end) routed += added_;
      done = cut.end;
    }
    return std::move(routed.append(text, done));
  }

 private:
  struct Change {
    LayerSet layers = 0;
    Box box;
  };

  static std::string place(std::string_view keyword, Point point) {
    return fmt::format("({} {} {})", keyword, millimetres(point.x), millimetres(point.y));
  }

  std::string layer_name(int layer) const {
    const std::string& name = board_.layers.name(layer);
    const bool is_bare =
        board_.version < since::quoted_names && name.find_first_of(" \t()\"#\\") == std::string::npos;
    return is_bare && !name.empty() ? name : in_quotes(name);
  }

  std::string_view via_keywords(ViaKind kind) const {
    if (kind == ViaKind::through) return "via";
    if (kind == ViaKind::micro) return "via micro";
    return kind == ViaKind::buried && board_.version >= since::buried_keyword ? "via buried" : "via blind";
  }

  // It follows from what the item is, so a track that stays keeps its id from run to run.
  std::string new_id(const std::string& item) {
    for (XXH64_hash_t seed = 0;; ++seed) {
      const auto [low, high] = XXH3_128bits_withSeed(item.data(), item.size(), seed);
      std::string id = fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, (high >> 16) & 0xffff,
                                   high & 0xfff, 0x8000 | (low >> 50), low & 0xffff'ffff'ffff);
      if (ids_.insert(id).second) return id;
    }
  }

  void add_item(std::string_view keywords, std::vector<std::string> lists) {
    const bool is_spread = board_.version >= since::uuid_keyword;
    if (board_.version >= since::item_ids) {
      std::string content;
      for (const std::string& list : lists) content += list;
      const std::string id = new_id(content);
      lists.push_back(is_spread ? fmt::format("(uuid \"{}\")", id) : fmt::format("(tstamp {})", id));
    }
    added_.append(line_end_).append(is_spread ? "\t(" : "  (").append(keywords);
    for (const std::string& list : lists) added_.append(is_spread ? line_end_ + "\t\t" : " ").append(list);
    added_.append(is_spread ? line_end_ + "\t)" : ")");
  }

  // The largest distance at which copper can shape a pour.
  Nanometres reach() const {
    Nanometres largest = std::max(pcb_.limits.clearance, pcb_.limits.hole_clearance);
    for (const NetClass& net_class : pcb_.classes) largest = std::max(largest, net_class.clearance);
    for (const Zone& zone : pcb_.zones) largest = std::max(largest, zone.clearance);
    for (const CustomRule& rule : pcb_.custom_rules) {
      for (const Constraint& limit : rule.constraints) {
        if (limit.what != Constrained::length) largest = std::max(largest, limit.least.value_or(0));
      }
    }
    return largest;
  }

  void cut_stale_fills() {
    const Nanometres margin = reach();
    for (const FillText& fill : board_.fills) {
      const auto touches = [&](const Change& change) {
        return (change.layers & fill.layers) != 0 && change.box.grown(margin).overlaps(fill.box);
      };
      if (std::ranges::any_of(changes_, touches))
        cuts_.insert(cuts_.end(), fill.spans.begin(), fill.spans.end());
    }
  }

  const BoardText& board_;
  const Pcb& pcb_;
  std::string line_end_ = "\n";
  std::set<std::string> ids_;
  std::vector<Span> cuts_;
  std::vector<Change> changes_;
  std::string added_;
};

}  // namespace

std::vector<std::optional<int>> kept_wiring(const BoardText& board, const Pcb& pcb) {
  std::vector<std::optional<int>> kept(board.wiring.size());
  const auto note = [&](const Copper& copper, int net) {
    for (const Track& track : copper.tracks) kept.at(track.source) = net;
    for (const Via& via : copper.vias) kept.at(via.source) = net;
  };
  note(pcb.loose_wiring, no_net);
  for (int net = 0; net < std::ssize(pcb.nets); ++net) note(pcb.nets[net].wiring, net);
  return kept;
}

std::string write_routed(const BoardText& board, const Pcb& pcb, const Routing& routing) {
  RoutedWriter writer(board, pcb);
  const std::vector<int> nets = nets_to_route(pcb);
  for (std::size_t i = 0; i < routing.nets.size(); ++i) writer.add(nets.at(i), routing.nets[i].copper);
  return std::move(writer).write();
}

}  // namespace wb::kicad
