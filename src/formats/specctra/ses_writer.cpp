// Writes a Specctra session file.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "formats/specctra/ses.hpp"
#include "formats/text/numbers.hpp"

namespace wb {
namespace {

bool is_plain(std::string_view name) {
  const auto plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
  };
  return !name.empty() && std::all_of(name.begin(), name.end(), plain);
}

// An importer takes a bare number for a number, and refuses it where a name belongs.
bool needs_no_quotes(std::string_view name) { return is_plain(name) && !wb::parse_number(name); }

// A name that holds the quote character can only be written bare.
bool can_be_bare(std::string_view name, char quote) {
  return !name.starts_with(quote) && !name.starts_with('#') &&
         name.find_first_of(" \t()") == std::string_view::npos &&
         name.find(std::string{'-', quote}) == std::string_view::npos;
}

// The format has no escapes, but lets a file choose one of three quote characters.
char choose_quote(const Pcb& pcb) {
  std::vector<std::string_view> names;
  for (const PcbLayer& layer : pcb.layers) names.emplace_back(layer.name);
  for (const PcbNet& net : pcb.nets) names.emplace_back(net.name);
  for (const ViaType& via : pcb.via_types) names.emplace_back(via.name);
  const auto troubles = [&](char quote) {
    std::pair<int, int> unwritable_and_bare;
    for (const std::string_view name : names) {
      if (name.find(quote) != std::string_view::npos)
        ++(can_be_bare(name, quote) ? unwritable_and_bare.second : unwritable_and_bare.first);
    }
    return unwritable_and_bare;
  };
  constexpr std::string_view quotes = "\"'$";
  return *std::ranges::min_element(quotes, {}, troubles);
}

Copper unlocked(Copper copper) {
  std::erase_if(copper.tracks, [](const Track& track) { return track.is_locked; });
  std::erase_if(copper.vias, [](const Via& via) { return via.is_locked; });
  return copper;
}

// It stands before the choice of quote character, and importers only show it.
std::string design_name(const Pcb& pcb) {
  std::string name = pcb.origin.design;
  if (name.ends_with(".dsn")) name.resize(name.size() - 4);
  std::replace_if(
      name.begin(), name.end(),
      [](char c) {
        return !is_plain({&c, 1});
      },
      '_');
  if (name.empty()) return "board";
  return needs_no_quotes(name) ? name : '"' + name + '"';
}

class SessionWriter {
 public:
  SessionWriter(const Pcb& pcb, const Routing& routing)
      : pcb_(pcb), quote_(choose_quote(pcb)), added_(pcb.nets.size(), &none_) {
    const std::vector<int> nets = nets_to_route(pcb);
    for (std::size_t i = 0; i < routing.nets.size(); ++i) added_[nets.at(i)] = &routing.nets[i].copper;
  }

  std::string write() && {
    line(0, ses_signature);
    line(1, fmt::format("(base_design {})", design_name(pcb_)));
    line(1, "(routes");
    line(2, fmt::format("(resolution {} {})", pcb_.resolution.unit, pcb_.resolution.steps_per_unit));
    write_parser();
    write_library();
    line(2, "(network_out");
    for (std::size_t net = 0; net < pcb_.nets.size(); ++net) {
      write_net(pcb_.nets[net].name, unlocked(pcb_.nets[net].wiring), *added_[net]);
    }
    write_net("", unlocked(pcb_.loose_wiring), none_);
    for (int depth = 2; depth >= 0; --depth) line(depth, ")");
    return std::move(text_);
  }

 private:
  void line(std::size_t depth, std::string_view content) {
    text_.append(2 * depth, ' ').append(content) += '\n';
  }

  std::string quoted(const std::string& name) const {
    const bool is_bare =
        needs_no_quotes(name) || (name.find(quote_) != std::string::npos && can_be_bare(name, quote_));
    return is_bare ? name : quote_ + name + quote_;
  }

  std::string coordinates(const std::vector<Point>& points) const {
    std::string text;
    for (const Point& point : points) {
      text += fmt::format(" {} {}", pcb_.resolution.steps(point.x), pcb_.resolution.steps(point.y));
    }
    return text;
  }

  std::string figure(std::string_view kind, int layer, Nanometres width,
                     const std::vector<Point>& points) const {
    return fmt::format("({} {} {}{})", kind, quoted(pcb_.layers[layer].name), pcb_.resolution.steps(width),
                       coordinates(points));
  }

  void write_parser() {
    line(2, "(parser");
    if (quote_ != '"') {
      line(3, fmt::format("(string_quote {})", quote_));
      line(3, "(space_in_quoted_tokens on)");
    }
    const auto write_host = [&](std::string_view keyword, std::string text) {
      std::erase(text, quote_);
      if (!text.empty()) line(3, fmt::format("({1} {0}{2}{0})", quote_, keyword, text));
    };
    write_host("host_cad", pcb_.origin.host_cad);
    write_host("host_version", pcb_.origin.host_version);
    line(2, ")");
  }

  void write_library() {
    std::set<int> used;
    const auto note = [&](const Copper& copper) {
      for (const Via& via : copper.vias) used.insert(via.type);
    };
    note(unlocked(pcb_.loose_wiring));
    for (const PcbNet& net : pcb_.nets) note(unlocked(net.wiring));
    for (const Copper* const copper : added_) note(*copper);

    line(2, "(library_out");
    for (const int type : used) {
      line(3, "(padstack " + quoted(pcb_.via_types[type].name));
      for (const auto& [layer, shape] : pcb_.via_types[type].shapes) {
        const char* const kind = shape.filled ? "polygon" : shape.points.size() == 1 ? "circle" : "path";
        line(4, fmt::format("(shape {})", figure(kind, layer, 2 * shape.radius, shape.points)));
      }
      line(4, "(attach off)");
      line(3, ")");
    }
    line(2, ")");
  }

  void write_net(const std::string& name, const Copper& own, const Copper& added) {
    if (own.tracks.empty() && own.vias.empty() && added.tracks.empty() && added.vias.empty()) return;
    line(3, "(net " + quoted(name));
    for (const Copper* const copper : {&own, &added}) {
      for (const Track& track : copper->tracks) {
        line(4, fmt::format("(wire {})", figure("path", track.layer, track.width, track.points)));
      }
      for (const Via& via : copper->vias) {
        line(4, fmt::format("(via {}{})", quoted(pcb_.via_types[via.type].name), coordinates({via.at})));
      }
    }
    line(3, ")");
  }

  const Pcb& pcb_;
  const char quote_;
  const Copper none_;
  std::vector<const Copper*> added_;  // For each of the board's nets.
  std::string text_;
};

}  // namespace

std::string write_ses(const Pcb& pcb, const Routing& routing) { return SessionWriter(pcb, routing).write(); }

}  // namespace wb
