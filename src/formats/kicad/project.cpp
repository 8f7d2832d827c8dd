// Reads a .kicad_pro file. Like KiCad, it passes over a value of the wrong type.
#include <fmt/core.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <cmath>

#include "formats/kicad/settings.hpp"
#include "formats/text/lines.hpp"
#include "formats/text/source_text.hpp"

namespace wb::kicad {
namespace {

// A JSON value, or the lack of one.
class Setting {
 public:
  explicit Setting(const rapidjson::Value* value) : value_(value) {}

  Setting operator[](const char* key) const {
    if (value_ == nullptr || !value_->IsObject()) return Setting(nullptr);
    const auto member = value_->FindMember(key);
    return Setting(member == value_->MemberEnd() ? nullptr : &member->value);
  }

  std::optional<double> number() const {
    return value_ != nullptr && value_->IsNumber() ? std::optional(value_->GetDouble()) : std::nullopt;
  }
  std::optional<Nanometres> length() const {
    const double nanometres = number().value_or(-1) * 1e6;
    if (nanometres < 0 || nanometres > longest_length) return std::nullopt;
    return std::llround(nanometres);
  }
  bool flag(bool otherwise) const {
    return value_ != nullptr && value_->IsBool() ? value_->GetBool() : otherwise;
  }
  std::string text() const { return value_ != nullptr && value_->IsString() ? value_->GetString() : ""; }

  // A lone value counts as a list of one.
  std::vector<Setting> elements() const {
    if (value_ == nullptr || value_->IsNull()) return {};
    if (!value_->IsArray()) return {*this};
    std::vector<Setting> found;
    for (const rapidjson::Value& element : value_->GetArray()) found.emplace_back(&element);
    return found;
  }
  std::vector<std::pair<std::string, Setting>> members() const {
    std::vector<std::pair<std::string, Setting>> found;
    if (value_ == nullptr || !value_->IsObject()) return found;
    for (const auto& member : value_->GetObject())
      found.emplace_back(member.name.GetString(), Setting(&member.value));
    return found;
  }

 private:
  const rapidjson::Value* value_;
};

void read_design_settings(Setting design, Settings& settings) {
  const Setting rules = design["rules"];
  const auto take = [](Setting setting, auto& value) {
    if (const std::optional<Nanometres> written = setting.length()) value = *written;
  };
  take(rules["min_clearance"], settings.limits.clearance);
  take(rules["min_track_width"], settings.limits.track_width);
  take(rules["min_via_diameter"], settings.limits.via_diameter);
  take(rules["min_through_hole_diameter"], settings.limits.drill);
  take(rules["min_via_annular_width"], settings.via_ring);
  take(rules["min_hole_clearance"], settings.limits.hole_clearance);
  take(rules["min_hole_to_hole"], settings.limits.hole_to_hole);
  take(rules["min_copper_edge_clearance"], settings.edge_clearance);
  take(rules["min_microvia_diameter"], settings.least_micro_via.diameter);
  take(rules["min_microvia_drill"], settings.least_micro_via.drill);
  take(rules["solder_mask_to_copper_clearance"], settings.limits.mask_to_copper);
  take(design["defaults"]["zones"]["min_clearance"], settings.zone_clearance);
  take(design["defaults"]["zones"]["min_thickness"], settings.zone_min_width);
  if (const std::optional<double> spokes = rules["min_resolved_spokes"].number())
    settings.limits.least_spokes = static_cast<int>(std::clamp(*spokes, 0.0, 99.0));
  settings.allows_blind_vias = rules["allow_blind_buried_vias"].flag(false);
  settings.allows_micro_vias = rules["allow_microvias"].flag(false);
  settings.vias_have_height = rules["use_height_for_length_calcs"].flag(true);
  for (const Setting via : design["via_dimensions"].elements())
    settings.listed_vias.push_back({via["diameter"].length().value_or(0), via["drill"].length().value_or(0)});
  for (const auto& [check, severity] : design["rule_severities"].members()) {
    if (severity.text() == "ignore") settings.ignored_checks.insert(check);
  }
}

void read_net_settings(Setting nets, Settings& settings) {
  constexpr std::array keys{"clearance",         "track_width",    "via_diameter",    "via_drill",
                            "microvia_diameter", "microvia_drill", "diff_pair_width", "diff_pair_gap"};
  double place = 0;  // Before classes had priorities, their order gave them.
  for (const Setting entry : nets["classes"].elements()) {
    const double priority = std::clamp(entry["priority"].number().value_or(place++), -1e12, 1e12);
    WrittenClass written{entry["name"].text(), static_cast<std::int64_t>(priority)};
    for (std::size_t i = 0; i < keys.size(); ++i) written.values[i] = entry[keys[i]].length();
    settings.add_class(written);
    for (const Setting net : entry["nets"].elements()) settings.assignments.emplace(net.text(), written.name);
  }
  for (const auto& [net, classes] : nets["netclass_assignments"].members()) {
    for (const Setting name : classes.elements()) {
      if (!name.text().empty()) settings.assignments.emplace(net, name.text());
    }
  }
  for (const Setting entry : nets["netclass_patterns"].elements())
    settings.patterns.emplace_back(NetPattern(entry["pattern"].text()), entry["netclass"].text());
}

}  // namespace

void read_project(std::string_view bytes, Settings& settings) {
  const SourceText source(bytes);
  if (trimmed(source.text()).empty())
    throw InputError("it is empty; restore it, or remove it to have KiCad's default rules");
  rapidjson::Document document;
  document.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseCommentsFlag>(source.text().data(),
                                                                                 source.text().size());
  if (document.HasParseError()) {
    source.fail(document.GetErrorOffset(),
                fmt::format("not JSON: {}", rapidjson::GetParseError_En(document.GetParseError())));
  }
  if (!document.IsObject()) source.fail(0, "not a KiCad project, which starts with '{'");
  const Setting root(&document);
  read_design_settings(root["board"]["design_settings"], settings);
  read_net_settings(root["net_settings"], settings);
  for (const auto& [name, value] : root["text_variables"].members()) settings.variables[name] = value.text();
}

}  // namespace wb::kicad
