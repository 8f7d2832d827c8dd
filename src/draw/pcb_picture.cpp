// A circuit board seen from the top, painted from the bottom layer up.
#include <algorithm>
#include <limits>
#include <map>

#include "draw/labels.hpp"
#include "draw/picture.hpp"

namespace wb::draw {
namespace {

constexpr double longer_side = 1100;
constexpr double pcb_margin = 20;
constexpr std::string_view keepout_style =
    R"(fill-opacity=".15" stroke-opacity=".6" stroke-width="1" stroke-dasharray="2 3")";

Box joined(const Box& first, const Box& second) {
  return {{std::min(first.low.x, second.low.x), std::min(first.low.y, second.low.y)},
          {std::max(first.high.x, second.high.x), std::max(first.high.y, second.high.y)}};
}

Box bounds_of(const Pad& pad) {
  Box box{pad.centre, pad.centre};
  for (const LayerShape& copper : pad.shapes) box = joined(box, bounds(copper.shape));
  return box;
}

Box bounds_of(const Pcb& pcb) {
  std::optional<Box> box;
  const auto include = [&](const Box& part) { box = joined(box.value_or(part), part); };
  for (const std::vector<Point>& ring : pcb.outline) {
    for (const Point& point : ring) include({point, point});
  }
  for (const Pad& pad : pcb.pads) include(bounds_of(pad));
  return box.value_or(Box{}).grown(1000);
}

// The top is red and the bottom blue, as in most layout tools.
Colour layer_colour(const Pcb& pcb, int layer) {
  if (layer == 0) return palette::wire(0);
  if (layer + 1 == static_cast<int>(pcb.layers.size())) return palette::wire(1);
  return palette::wire(2 + (layer - 1) % (palette::wires.size() - 2));
}

std::string net_attribute(int net) { return net == no_net ? "" : fmt::format(R"( data-net="{}")", net); }

LegendKey keepout_key() {
  return {"keep-out", fmt::format(R"(<path d="M4.5 .5h11v11h-11z" fill="{0}" stroke="{0}" {1}/>)",
                                  palette::wire(0).text(), keepout_style)};
}

// Turns nanometres, with y upward, into pixels.
class Projection {
 public:
  explicit Projection(const Box& box)
      : box_(box),
        scale_(longer_side / static_cast<double>(std::max(box.high.x - box.low.x, box.high.y - box.low.y))) {}

  double length(Nanometres size) const { return rounded(static_cast<double>(size) * scale_); }
  Pixel at(Point point) const {
    return {rounded(pcb_margin + length(point.x - box_.low.x)),
            rounded(pcb_margin + length(box_.high.y - point.y))};
  }
  Pixel size() const {
    return {std::ceil(length(box_.high.x - box_.low.x) + 2 * pcb_margin),
            std::ceil(length(box_.high.y - box_.low.y) + 2 * pcb_margin)};
  }

  std::string line(const std::vector<Point>& points) const {
    std::string data;
    for (const Point& point : points)
      append(data, "{}{} {}", data.empty() ? 'M' : 'L', at(point).x, at(point).y);
    return data;
  }

  std::string rings(const std::vector<std::vector<Point>>& rings) const {
    std::string data;
    for (const std::vector<Point>& ring : rings) data += ring.empty() ? "" : line(ring) + 'z';
    return data;
  }

  // It takes its fill and stroke colour from the group around it, whose stroke has no width.
  std::string element(const Shape& shape) const {
    if (shape.points.empty()) return "";
    if (shape.points.size() == 1) {
      const Pixel centre = at(shape.points.front());
      return fmt::format(R"(<circle cx="{}" cy="{}" r="{}"/>)", centre.x, centre.y, length(shape.radius));
    }
    const std::string stroke =
        shape.radius > 0 ? fmt::format(R"( stroke-width="{}")", length(2 * shape.radius)) : "";
    if (shape.filled) return fmt::format(R"(<path{} d="{}z"/>)", stroke, line(shape.points));
    return fmt::format(R"(<path fill="none"{} d="{}"/>)", stroke, line(shape.points));
  }

 private:
  Box box_;
  double scale_;
};

class PcbPainter {
 public:
  PcbPainter(const Pcb& pcb, std::size_t max_bytes)
      : pcb_(pcb), view_(bounds_of(pcb)), bytes_left_(max_bytes), layers_(pcb.layers.size()) {}

  Picture paint(const BoardResult& result) {
    Picture picture{view_.size().x, view_.size().y};
    for (const PcbNet& net : pcb_.nets) picture.nets.push_back(net.name);
    const std::vector<const NetResult*> results = results_by_name(picture.nets, result);
    for (const Pad& pad : pcb_.pads) add_pad(pad);
    for (int net = 0; net < static_cast<int>(results.size()); ++net) {
      add_copper(pcb_.nets[net].wiring, net, &LayerMarkup::kept_tracks);
      if (results[net] == nullptr) continue;
      add_copper(results[net]->copper, net, &LayerMarkup::tracks);
      add_open_connections(net, *results[net]);
    }
    add_copper(pcb_.loose_wiring, no_net, &LayerMarkup::kept_tracks);
    for (const Zone& plane : pcb_.zones) add_plane(plane);
    for (const Keepout& keepout : pcb_.keepouts)
      add(layers_[keepout.area.layer].keepouts, view_.element(keepout.area.shape));
    for (const Pad& pad : pcb_.pads) add_net_name(pad);
    // With their layer, so that a pad on top hides the name of one below it.
    for (LayerMarkup& layer : layers_) layer.pads += as_names(layer.names);
    picture.markup = assemble();
    picture.legend = legend();
    if (bytes_left_ == 0)
      picture.notes.emplace_back("To keep the picture small, some of the board is left out.");
    return picture;
  }

 private:
  struct LayerMarkup {
    std::string planes;
    std::string keepouts;
    std::string kept_tracks;
    std::string tracks;
    std::string pads;
    std::string names;
  };

  void add(std::string& part, const std::string& markup) {
    bytes_left_ -= std::min(bytes_left_, markup.size());
    if (bytes_left_ > 0) part += markup;
  }

  void add_pad(const Pad& pad) {
    if (pad.shapes.empty()) return;
    const int layer = pad.shapes.front().layer;
    const bool one_layer =
        std::ranges::all_of(pad.shapes, [&](const LayerShape& part) { return part.layer == layer; });
    std::string shapes;
    for (const LayerShape& part : pad.shapes) {
      const std::string element = view_.element(part.shape);
      if (shapes.find(element) == std::string::npos) shapes += element;
    }
    const std::string name = pad.net == no_net ? pad.name : pad.name + ": " + pcb_.nets[pad.net].name;
    add(one_layer ? layers_[layer].pads : through_pads_,
        fmt::format("<g data-net=\"{}\">{}{}</g>\n", pad.net, tooltip(name), shapes));
  }

  // Written along the pad's longer side, as large as fits.
  void add_net_name(const Pad& pad) {
    if (pad.net == no_net || pad.shapes.empty()) return;
    const std::string name = shortened(pcb_.nets[pad.net].name, 16);
    const Box box = bounds_of(pad);
    const double width = view_.length(box.high.x - box.low.x);
    const double height = view_.length(box.high.y - box.low.y);
    const double size = std::min(
        {11.0, 0.6 * std::min(width, height), 0.8 * std::max(width, height) / (text_width(name) + 0.1)});
    const Pixel centre = view_.at({(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2});
    add(pad.shapes.size() == 1 ? layers_[pad.shapes.front().layer].names : names_,
        fmt::format(R"svg(<text{} transform="translate({} {}){}" y="{}" font-size="{}">{}</text>)svg",
                    net_attribute(pad.net), centre.x, centre.y, height > 1.2 * width ? " rotate(-90)" : "",
                    rounded(0.35 * size), rounded(size), xml_text(name)));
  }

  void add_copper(const Copper& copper, int net, std::string LayerMarkup::*part) {
    std::map<std::pair<int, Nanometres>, std::string> by_layer_and_width;
    for (const Track& track : copper.tracks) {
      if (track.layer >= 0 && track.layer < std::ssize(layers_))
        by_layer_and_width[{track.layer, track.width}] += view_.line(track.points);
    }
    for (const auto& [kind, data] : by_layer_and_width) {
      add(layers_[kind.first].*part, fmt::format("<path{} fill=\"none\" stroke-width=\"{}\" d=\"{}\"/>\n",
                                                 net_attribute(net), view_.length(kind.second), data));
    }
    for (const Via& via : copper.vias) add_via(via, net);
  }

  // A ring, as wide as the via's copper. The file does not say how large the hole is.
  void add_via(const Via& via, int net) {
    if (via.type < 0 || via.type >= std::ssize(pcb_.via_types)) return;
    const Box box = bounds_of(Pad{.shapes = pcb_.via_types[via.type].shapes});
    const Nanometres diameter = box.high.x - box.low.x;
    add(vias_, fmt::format(R"(<circle{} cx="{}" cy="{}" r="{}" stroke-width="{}"/>)", net_attribute(net),
                           view_.at(via.at).x, view_.at(via.at).y, view_.length(diameter * 3 / 8),
                           view_.length(diameter / 4)));
  }

  void add_open_connections(int net, const NetResult& result) {
    const std::vector<int>& pads = pcb_.nets[net].pads;
    std::string data;
    for (const OpenConnection& ends : open_connections(result, pads.size()))
      data += view_.line({pcb_.pads[pads[ends.from]].centre, pcb_.pads[pads[ends.to]].centre});
    if (!data.empty())
      add(open_, fmt::format("<path{} d=\"{}\">{}</path>\n", net_attribute(net), data, tooltip(result.name)));
  }

  void add_plane(const Zone& plane) {
    add(layers_[plane.layer].planes, fmt::format("<path{} d=\"{}{}\"/>\n", net_attribute(plane.net),
                                                 view_.rings({plane.outline}), view_.rings(plane.windows)));
  }

  static std::string group(std::string_view attributes, const std::string& content) {
    return content.empty() ? "" : fmt::format("<g {}>\n{}</g>\n", attributes, content);
  }

  static std::string coloured(Colour colour) {
    return fmt::format(R"(fill="{0}" stroke="{0}")", colour.text());
  }

  std::string each_layer(std::string LayerMarkup::*part) const {
    std::string markup;
    for (int layer = static_cast<int>(layers_.size()) - 1; layer >= 0; --layer)
      markup += group(fmt::format(R"(data-layer="{}" {})", layer, coloured(layer_colour(pcb_, layer))),
                      layers_[layer].*part);
    return markup;
  }

  std::string assemble() const {
    std::string markup =
        fmt::format("<path fill=\"{}\" stroke=\"{}\" stroke-width=\"1.5\" d=\"{}\"/>\n",
                    palette::board.text(), palette::faint_text.text(), view_.rings(pcb_.outline));
    markup += group(R"(fill-opacity=".09" stroke-opacity=".35" stroke-width="1")",
                    each_layer(&LayerMarkup::planes));
    markup += group(keepout_style, each_layer(&LayerMarkup::keepouts));
    markup += kept_and_new_tracks();
    markup += each_layer(&LayerMarkup::pads);
    markup += group(coloured(palette::metal), through_pads_);
    markup +=
        group(fmt::format(R"(fill="{}" stroke="{}")", palette::page.text(), palette::metal.text()), vias_);
    markup += as_names(names_);
    markup += group(fmt::format(R"(fill="none" stroke="{}" stroke-width="1.5" stroke-dasharray="6 5")",
                                palette::failure.text()),
                    open_);
    return group(R"(fill-rule="evenodd" stroke-width="0" stroke-linecap="round" stroke-linejoin="round")",
                 markup);
  }

  static std::string as_names(const std::string& texts) {
    return group(fmt::format(R"(fill="{}" text-anchor="middle" pointer-events="none")", palette::page.text()),
                 texts);
  }

  std::string kept_and_new_tracks() const {
    return group(R"(stroke-opacity=".4")", each_layer(&LayerMarkup::kept_tracks)) +
           group(R"(stroke-opacity=".8")", each_layer(&LayerMarkup::tracks));
  }

  std::vector<LegendKey> legend() const {
    const auto on_any_layer = [&](std::string LayerMarkup::*part) {
      return std::ranges::any_of(layers_, [&](const LayerMarkup& layer) { return !(layer.*part).empty(); });
    };
    std::vector<LegendKey> keys;
    keys.reserve(layers_.size());
    for (int layer = 0; layer < std::ssize(layers_); ++layer)
      keys.push_back(wire_key(shortened(pcb_.layers[layer].name, 24), layer_colour(pcb_, layer), layer));
    if (!through_pads_.empty()) keys.push_back(dot_key("through pad", palette::metal));
    if (!vias_.empty()) keys.push_back(via_key());
    if (on_any_layer(&LayerMarkup::kept_tracks))
      keys.push_back(wire_key("existing wiring (dimmed)", Colour{0x743f40}, every_layer));
    if (on_any_layer(&LayerMarkup::planes))
      keys.push_back(area_key("plane", layer_colour(pcb_, pcb_.zones.front().layer), 0.25));
    if (on_any_layer(&LayerMarkup::keepouts)) keys.push_back(keepout_key());
    if (!open_.empty()) keys.push_back(open_key());
    return keys;
  }

  const Pcb& pcb_;
  Projection view_;
  std::size_t bytes_left_;
  std::vector<LayerMarkup> layers_;
  std::string through_pads_;
  std::string vias_;
  std::string names_;
  std::string open_;
};

}  // namespace

Picture picture_of(const Pcb& pcb, const BoardResult& result, std::size_t max_bytes) {
  return PcbPainter(pcb, max_bytes).paint(result);
}

}  // namespace wb::draw
