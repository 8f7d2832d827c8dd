// Reads a Specctra session file, and tells its new copper from the board's own wiring.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "formats/specctra/figures.hpp"
#include "formats/specctra/names.hpp"
#include "formats/specctra/ses.hpp"
#include "formats/text/source_text.hpp"

namespace wb {
namespace {

using specctra::Figure;
using specctra::List;
using specctra::Names;
using specctra::Word;

using Segment = std::tuple<int, Nanometres, Point, Point>;

Segment segment_of(const Track& track, std::size_t end) {
  const auto [low, high] = std::minmax(track.points[end - 1], track.points[end]);
  return {track.layer, track.width, low, high};
}

template <typename Key>
bool take_one(std::array<std::multiset<Key>, 2>& sets, const Key& key) {
  for (std::multiset<Key>& keys : sets) {
    if (!keys.extract(key).empty()) return true;
  }
  return false;
}

// Removes the board's own wiring from the copper, segment by segment. False if some of it is not there, other
// than what is locked: a session may have that or not.
bool subtract(Copper& copper, const Copper& own) {
  std::array<std::multiset<Segment>, 2> segments;  // Unlocked, and locked.
  for (const Track& track : own.tracks) {
    for (std::size_t end = 1; end < track.points.size(); ++end)
      segments[track.is_locked ? 1 : 0].insert(segment_of(track, end));
  }
  std::array<std::multiset<std::pair<Point, int>>, 2> vias;
  for (const Via& via : own.vias) vias[via.is_locked ? 1 : 0].emplace(via.at, via.type);

  Copper rest;
  for (const Track& track : copper.tracks) {
    bool continues = false;
    for (std::size_t end = 1; end < track.points.size(); ++end) {
      const bool is_new = !take_one(segments, segment_of(track, end));
      if (is_new && !continues) rest.tracks.push_back({track.layer, track.width, {track.points[end - 1]}});
      if (is_new) rest.tracks.back().points.push_back(track.points[end]);
      continues = is_new;
    }
  }
  for (const Via& via : copper.vias) {
    if (!take_one(vias, {via.at, via.type})) rest.vias.push_back(via);
  }
  copper = std::move(rest);
  return segments[0].empty() && vias[0].empty();
}

class SessionReader {
 public:
  SessionReader(const Pcb& pcb, const List& routes) : pcb_(pcb), routes_(routes) {
    const List* const resolution = routes.find("resolution");
    if (resolution == nullptr) routes.fail("(routes ...) lacks (resolution ...)");
    unit_.nanometres = specctra::read_resolution(*resolution).step();
    for (int i = 0; i < std::ssize(pcb.layers); ++i) layers_.add(pcb.layers[i].name, i);
    for (int i = 0; i < std::ssize(pcb.nets); ++i) nets_.add(pcb.nets[i].name, i);
    for (int i = 0; i < std::ssize(pcb.via_types); ++i) via_types_.add(pcb.via_types[i].name, i);
  }

  Session read() {
    for (const List& library : routes_.all("library_out")) {
      for (const List& padstack : library.all("padstack")) read_padstack(padstack);
    }
    Session session{std::vector<Copper>(pcb_.nets.size())};
    Copper loose;
    for (const List& network : routes_.all("network_out")) {
      for (const List& net : network.all("net")) {
        const Word& name = net.word(0, "a name");
        read_net(net, name.text.empty() ? loose : session.added[nets_.at(name)]);
      }
    }
    for (int net = 0; net < std::ssize(pcb_.nets); ++net) {
      if (!subtract(session.added[net], pcb_.nets[net].wiring)) session.altered.push_back(net);
    }
    if (!subtract(loose, pcb_.loose_wiring) || !loose.tracks.empty() || !loose.vias.empty()) {
      session.altered.push_back(no_net);
    }
    return session;
  }

 private:
  bool same_extent(const Shape& first, const Shape& second) const {
    const auto slack = static_cast<Nanometres>(2 * unit_.nanometres) + 2;
    return specctra::encloses(bounds(first).grown(slack), bounds(second)) &&
           specctra::encloses(bounds(second).grown(slack), bounds(first));
  }

  // The CAD tool makes vias from these shapes, and the check from the board's.
  void read_padstack(const List& padstack) {
    const Word& name = padstack.word(0, "a name");
    const int type = via_types_.at(name);
    const std::vector<LayerShape>& expected = pcb_.via_types[type].shapes;
    const specctra::Lists shapes = padstack.all("shape");
    const auto same = [&](const List& shape, const LayerShape& own) {
      const Figure figure = figure_in(shape, unit_);
      return layers_.at(*figure.layer) == own.layer && same_extent(figure.shape, own.shape);
    };
    if (!std::equal(shapes.begin(), shapes.end(), expected.begin(), expected.end(), same)) {
      name.fail(
          fmt::format("via {} does not have the shapes that the board gives it", quoted_text(name.text)));
    }
    defined_.insert(type);
  }

  void read_net(const List& net, Copper& copper) const {
    for (const List& wire : net.all("wire")) {
      Figure figure = figure_in(wire, unit_);
      if (figure.shape.filled) wire.fail("a wire in a session must be a path");
      std::vector<Point>& points = figure.shape.points;
      if (points.size() == 1) points.push_back(points.front());
      copper.tracks.push_back({layers_.at(*figure.layer), figure.width, std::move(points)});
    }
    for (const List& via : net.all("via")) {
      const Word& name = via.word(0, "a padstack");
      const int type = via_types_.at(name);
      if (!defined_.contains(type))
        name.fail(fmt::format("via {} is not in (library_out ...)", quoted_text(name.text)));
      for (const Point& at : unit_.points(via, 1)) copper.vias.push_back({at, type});
    }
  }

  const Pcb& pcb_;
  const List& routes_;
  specctra::Unit unit_;
  Names<int> layers_{"layer"};
  Names<int> nets_{"net"};
  Names<int> via_types_{"via"};
  std::set<int> defined_;
};

}  // namespace

Session read_ses(std::string_view bytes, const Pcb& pcb) {
  SourceText source(bytes);
  source.mend_lone_returns();
  try {
    const List root = specctra::parse(source.text(), "session", "session");
    const List* const routes = root.find("routes");
    if (routes == nullptr) root.fail("(session ...) lacks (routes ...)");
    return SessionReader(pcb, *routes).read();
  } catch (const specctra::ErrorAt& error) {
    source.fail(error.offset, error.what());
  }
}

}  // namespace wb
