#include "formats/text/json_writer.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"

namespace wb {

JsonWriter& JsonWriter::key(std::string_view name) {
  separate();
  text_.append(1, '"').append(name).append("\": ");
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(value, is_plain)) {
    separate();
    text_.append(1, '"').append(value).append(1, '"');
    return *this;
  }
  const std::string valid = valid_utf8(value);
  rapidjson::StringBuffer quoted;
  rapidjson::Writer<rapidjson::StringBuffer>(quoted).String(valid.data(), valid.size());
  return raw({quoted.GetString(), quoted.GetSize()});
}

JsonWriter& JsonWriter::number(std::int64_t value) { return raw(std::to_string(value)); }

JsonWriter& JsonWriter::raw(std::string_view value) {
  separate();
  text_ += value;
  return *this;
}

std::string JsonWriter::take() {
  needs_comma_ = false;
  return take_so_far();
}

std::string JsonWriter::finish() && {
  text_ += '\n';
  return std::move(text_);
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  text_ += bracket;
  needs_comma_ = false;
  ++depth_;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  --depth_;
  if (break_line_ && needs_comma_) text_.append(1, '\n').append(depth_, ' ');
  text_ += bracket;
  needs_comma_ = true;
  break_line_ = false;
  return *this;
}

void JsonWriter::separate() {
  if (needs_comma_) text_ += break_line_ ? "," : ", ";
  if (break_line_) text_.append(1, '\n').append(depth_, ' ');
  needs_comma_ = true;
  break_line_ = false;
}

}  // namespace wb
