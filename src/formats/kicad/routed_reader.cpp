// Reads a routed board, and tells its new copper from the board's own wiring.
#include <algorithm>
#include <map>
#include <set>

#include "formats/kicad/board_text.hpp"
#include "formats/kicad/wiring.hpp"
#include "formats/text/source_text.hpp"

namespace wb::kicad {
namespace {

// Where the second item first differs from the first, apart from spacing, wiring and fills.
std::optional<Item> first_difference(Item own, Item routed, bool is_board) {
  if (own.written() == routed.written()) return std::nullopt;
  if (!own.is_list() || !routed.is_list() || own.keyword() != routed.keyword()) return routed;
  const auto compared = [&](Item list) {
    std::vector<Item> items;
    for (const Item item : list) {
      if (!(is_board ? is_wiring(item.keyword()) : is_fill(item.keyword()))) items.push_back(item);
    }
    return items;
  };
  const std::vector<Item> expected = compared(own);
  const std::vector<Item> found = compared(routed);
  for (std::size_t i = 0; i < std::min(expected.size(), found.size()); ++i) {
    if (const std::optional<Item> difference = first_difference(expected[i], found[i], false))
      return difference;
  }
  return expected.size() == found.size() ? std::nullopt : std::optional(routed);
}

std::string without_spacing(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, sexpr::is_space);
  return bare;
}

void add_new_item(Item item, const BoardText& board, const Pcb& pcb, Copper& copper) {
  if (item.keyword() == "via") {
    const std::optional<int> type =
        find_via_type(pcb.via_types, read_via_type(item, board.layers, board.settings, 0));
    if (!type) item.fail("the board's rules have no via of this size and kind");
    copper.vias.push_back({point_in(item.need("at")), *type});
    return;
  }
  std::optional<Track> track = read_track(item, board.layers);
  if (!track) item.fail("this track is on none of the board's copper layers");
  Track* const last = copper.tracks.empty() ? nullptr : &copper.tracks.back();
  if (last != nullptr && last->layer == track->layer && last->width == track->width &&
      last->points.back() == track->points.front()) {
    last->points.insert(last->points.end(), track->points.begin() + 1, track->points.end());
  } else {
    copper.tracks.push_back(std::move(*track));
  }
}

Session read_session(Item routed, const BoardText& board, const Pcb& pcb) {
  std::multimap<std::string, std::optional<int>> awaited;
  const std::vector<std::optional<int>> kept = kept_wiring(board, pcb);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const auto [begin, end] = board.wiring[i].span;
    if (kept[i] || board.wiring[i].layers == 0)
      awaited.emplace(without_spacing(std::string_view(board.text).substr(begin, end - begin)), kept[i]);
  }
  Session session{std::vector<Copper>(pcb.nets.size())};
  std::set<int> altered;
  Nets nets = board.nets;
  for (const Item item : routed) {
    if (!is_wiring(item.keyword())) continue;
    if (const auto own = awaited.find(without_spacing(item.written())); own != awaited.end()) {
      awaited.erase(own);
      continue;
    }
    const int net = nets.of(item);
    if (net >= std::ssize(pcb.nets)) item.fail("the board has no net " + quoted_text(nets.names()[net]));
    if (net == no_net) {
      altered.insert(no_net);
    } else {
      add_new_item(item, board, pcb, session.added[net]);
    }
  }
  for (const auto& [text, net] : awaited) altered.insert(net.value_or(no_net));
  session.altered.assign(altered.begin(), altered.end());
  return session;
}

}  // namespace

Session read_routed(const BoardText& board, const Pcb& pcb, std::string_view bytes) {
  const SourceText source(bytes);
  try {
    BoardDialect dialect;
    const sexpr::Tree own(board.text, dialect, "kicad_pcb", "KiCad board");
    const sexpr::Tree routed(source.text(), dialect, "kicad_pcb", "KiCad board");
    if (const std::optional<Item> difference = first_difference(own.root(), routed.root(), true))
      difference->fail(
          "the routed board differs from its input here, and not only in tracks, vias and fills");
    return read_session(routed.root(), board, pcb);
  } catch (const ErrorAt& error) {
    source.fail(error.offset, error.what());
  }
}

}  // namespace wb::kicad
