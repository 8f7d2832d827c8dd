// JSON text with line breaks where the caller wants them, so that a file is short and still diffs well.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace wb {

// Puts the commas in. Every call returns the writer: `json.key("rows").number(5)`.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_list() { return open('['); }
  JsonWriter& end_list() { return close(']'); }

  // `name` is plain ASCII.
  JsonWriter& key(std::string_view name);
  // What is not UTF-8 becomes U+FFFD.
  JsonWriter& text(std::string_view value);
  JsonWriter& number(std::int64_t value);
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& null() { return raw("null"); }
  // A value that is JSON already.
  JsonWriter& raw(std::string_view value);

  // What comes next starts a line, indented by its depth. An empty list stays on its line.
  JsonWriter& new_line() {
    break_line_ = true;
    return *this;
  }

  // The text up to here. The writer goes on where it was.
  std::string take_so_far() { return std::exchange(text_, {}); }
  // The text of a whole value. The writer then starts another.
  std::string take();
  // The text, with a line end.
  std::string finish() &&;

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void separate();

  std::string text_;
  std::size_t depth_ = 0;
  bool needs_comma_ = false;
  bool break_line_ = false;
};

}  // namespace wb
