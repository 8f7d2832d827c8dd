#include "formats/results/result_document.hpp"

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <array>

#include "model/error.hpp"
#include "model/limits.hpp"

namespace wb {
namespace {

// A RapidJSON handler that passes all but the nets' paths on to a document.
class PathFilter {
 public:
  PathFilter(rapidjson::Document& document, std::vector<std::vector<Path>>& paths)
      : document_(document), paths_(paths) {}

  // Why the filter ended the parse.
  std::string refusal() const {
    if (!in_paths_) return fmt::format("the JSON nests deeper than {}", limits::nesting);
    return "'paths' must hold lists of positions, each [row, col] or [row, col, layer]";
  }

  bool Null() { return in_paths_ ? depth_ == net_depth && leave_paths() : document_.Null(); }
  bool Bool(bool value) { return !in_paths_ && document_.Bool(value); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(std::int64_t value) { return in_paths_ ? add_coordinate(value) : document_.Int64(value); }
  bool Uint64(std::uint64_t value) { return !in_paths_ && document_.Uint64(value); }
  bool Double(double value) { return !in_paths_ && document_.Double(value); }
  bool String(const char* text, unsigned size, bool copy) {
    return !in_paths_ && document_.String(text, size, copy);
  }
  bool RawNumber(const char* text, unsigned size, bool copy) { return String(text, size, copy); }

  bool StartObject() {
    if (in_paths_ || ++depth_ > limits::nesting) return false;
    if (in_nets_ && depth_ == net_depth) paths_.emplace_back();
    return document_.StartObject();
  }

  bool Key(const char* text, unsigned size, bool copy) {
    const std::string_view key(text, size);
    if (depth_ == 1) in_nets_ = key == "nets";
    in_paths_ = in_nets_ && depth_ == net_depth && key == "paths";
    return document_.Key(text, size, copy);
  }

  bool EndObject(unsigned members) {
    --depth_;
    return document_.EndObject(members);
  }

  bool StartArray() {
    ++depth_;
    if (!in_paths_) return depth_ <= limits::nesting && document_.StartArray();
    if (depth_ == path_depth) paths_.back().emplace_back();
    coordinate_count_ = 0;
    return depth_ <= position_depth;
  }

  bool EndArray(unsigned items) {
    const int depth = depth_--;
    if (!in_paths_) return document_.EndArray(items);
    if (depth == position_depth) return add_position();
    return depth == path_depth || leave_paths();
  }

 private:
  // The result is at depth 1, and its list of nets at 2.
  static constexpr int net_depth = 3;
  static constexpr int path_depth = net_depth + 2;
  static constexpr int position_depth = net_depth + 3;

  bool add_coordinate(std::int64_t value) {
    if (depth_ != position_depth || coordinate_count_ == coordinates_.size()) return false;
    if (value < -limits::cells || value > limits::cells) return false;
    coordinates_[coordinate_count_++] = static_cast<int>(value - 1);
    return true;
  }

  bool add_position() {
    if (coordinate_count_ < 2) return false;
    const bool has_layer = coordinate_count_ == 3;
    if (has_layer && coordinates_[2] == every_layer) return false;
    extend_path(paths_.back().back(),
                {coordinates_[0], coordinates_[1], has_layer ? coordinates_[2] : every_layer});
    return true;
  }

  bool leave_paths() {
    in_paths_ = false;
    return document_.Null();
  }

  rapidjson::Document& document_;
  std::vector<std::vector<Path>>& paths_;
  int depth_ = 0;
  bool in_nets_ = false;
  bool in_paths_ = false;
  std::array<int, 3> coordinates_{};
  std::size_t coordinate_count_ = 0;
};

}  // namespace

ResultDocument::ResultDocument(std::string_view json) {
  const auto parse = [&](rapidjson::Document& document) {
    rapidjson::MemoryStream bytes(json.data(), json.size());
    rapidjson::EncodedInputStream<rapidjson::UTF8<>, rapidjson::MemoryStream> text(bytes);
    PathFilter filter(document, paths_);
    const auto parsed = rapidjson::Reader().Parse<rapidjson::kParseValidateEncodingFlag>(text, filter);
    if (!parsed.IsError()) return true;
    const auto line = 1 + std::ranges::count(json.substr(0, parsed.Offset()), '\n');
    const std::string cause = parsed.Code() == rapidjson::kParseErrorTermination
                                  ? filter.refusal()
                                  : fmt::format("not JSON: {}", rapidjson::GetParseError_En(parsed.Code()));
    throw InputError(cause, {static_cast<int>(line), 0});
  };
  document_.Populate(parse);
  if (!document_.IsObject()) throw InputError("not a result, which is a JSON object");
}

}  // namespace wb
