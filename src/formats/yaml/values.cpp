#include "formats/yaml/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "formats/text/lines.hpp"
#include "formats/text/nearest.hpp"
#include "formats/text/numbers.hpp"
#include "formats/yaml/errors.hpp"
#include "model/limits.hpp"

namespace wb::yaml {
namespace {

using Names = std::span<const std::string_view>;

std::size_t index_in(Names names, std::string_view text) {
  return std::ranges::find_if(names, [&](std::string_view name) { return is_keyword(text, name); }) -
         names.begin();
}

// "did you mean 'rows'?", or all the choices where none is near.
std::string suggestion(std::string_view written, Names names) {
  written = written.substr(0, 40);
  const auto distance = [&](std::string_view name) { return edit_distance(written, name); };
  const std::string_view nearest = *std::ranges::min_element(names, {}, distance);
  if (2 * distance(nearest) <= std::max(written.size(), nearest.size()))
    return fmt::format("did you mean '{}'?", nearest);
  std::string choices = "use one of";
  for (const std::string_view name : names)
    choices += fmt::format("{} {}", name == names.front() ? "" : ",", name);
  return choices;
}

[[noreturn]] void refuse_key(Node key, std::string_view what, Names names) {
  const std::string_view text = key.text();
  const std::size_t foreign = first_non_ascii(text);
  const std::string with =
      foreign == text.size() ? "" : fmt::format(", with the character {}", quoted_character(text, foreign));
  const std::size_t name_end = text.find_first_of(":= ");
  const bool lacks_colon = index_in(names, text.substr(0, name_end)) < names.size() &&
                           text.find_first_of(":=[0123456789") != std::string_view::npos;
  const std::string mend =
      lacks_colon ? fmt::format("write '{}: ' with a colon and a space", text.substr(0, name_end))
                  : suggestion(text, names);
  key.fail(fmt::format("unknown key {} in {}{}; {}", quoted_text(text), what, with, mend));
}

class FieldReader {
 public:
  FieldReader(std::string_view what, Names names, std::span<std::optional<Field>> fields)
      : what_(what), names_(names), fields_(fields) {}

  // A mapping's own keys win over merged ones, and earlier merged ones over later.
  void read(Node mapping, int depth) {
    if (depth > limits::nesting) mapping.fail(nesting_message());
    std::uint64_t own = 0;
    std::optional<Node> merged;
    for (auto at = mapping.begin(); at != mapping.end(); ++at) {
      const Node key = *at;
      const Node value = *++at;
      if (key.kind() == Kind::list || key.kind() == Kind::mapping || key.text().empty())
        key.fail(fmt::format("a key of {} is expected here, not {}; check the commas and colons", what_,
                             described(key)));
      if (key.text() == "<<") {
        if (merged) key.fail("'<<' is given twice; merge several mappings with '<<: [*a, *b]'");
        merged = value;
      } else if (!is_keyword(key.text().substr(0, 2), "x-")) {
        take(key, value, own);
      }
    }
    if (merged) merge(*merged, depth + 1);
  }

 private:
  void take(Node key, Node value, std::uint64_t& own) {
    const std::size_t index = index_in(names_, key.text());
    if (index == names_.size()) refuse_key(key, what_, names_);
    const std::uint64_t bit = std::uint64_t{1} << index;
    if ((own & bit) != 0) {
      key.fail(fmt::format("'{}' is given twice, first on line {}; keep one, or join the two", names_[index],
                           fields_[index]->key.place().line));
    }
    own |= bit;
    if (!fields_[index]) fields_[index] = Field{names_[index], key, value};
  }

  void merge(Node merged, int depth) {
    const auto merge_one = [&](Node mapping) {
      if (mapping.kind() != Kind::mapping)
        mapping.fail(fmt::format("'<<' merges a mapping or a list of mappings, not {}", described(mapping)));
      read(mapping, depth);
    };
    if (merged.kind() != Kind::list) return merge_one(merged);
    for (const Node mapping : merged) merge_one(mapping);
  }

  std::string_view what_;
  Names names_;
  std::span<std::optional<Field>> fields_;
};

bool has_text(Node node) { return node.kind() == Kind::scalar && node.style() != Style::tagged; }

void require_value(const Field& field) {
  if (field.is_empty())
    field.fail(fmt::format("'{}' has no value; give it one, or remove the key", field.name));
}

}  // namespace

void read_fields(Node mapping, std::string_view what, Names names, std::span<std::optional<Field>> fields) {
  if (mapping.kind() == Kind::null) return;
  if (mapping.kind() != Kind::mapping) {
    mapping.fail(fmt::format("{} must be a mapping with keys such as '{}: ', not {}", what, names.front(),
                             described(mapping)));
  }
  FieldReader(what, names, fields).read(mapping, 0);
  for (std::optional<Field>& field : fields) {
    if (field && field->is_empty() && !field->value.text().empty() && field->name != "name") field.reset();
  }
}

std::optional<Node> list_of(const std::optional<Field>& field, std::string_view example) {
  if (!field || field->is_empty()) return std::nullopt;
  if (field->value.kind() != Kind::list) {
    field->fail(
        fmt::format("'{}' must be a list such as {}, not {}", field->name, example, described(field->value)));
  }
  return field->value.size() == 0 ? std::nullopt : std::optional(field->value);
}

std::string text_of(const Field& field) {
  if (!field.is_empty() && !has_text(field.value))
    field.fail(
        fmt::format("'{}' must be text, not {}; put it in quotes", field.name, described(field.value)));
  return std::string(field.value.text());
}

std::string file_name_of(const Field& field) {
  std::string name = text_of(field);
  if (name.empty() || name.find('\0') != std::string::npos)
    field.fail(fmt::format("'{}' must name a file, relative to the board", field.name));
  return name;
}

std::int64_t whole_number(Node node, std::string_view what) {
  const auto value = has_text(node) ? parse_whole_number(node.text()) : std::nullopt;
  if (!value) node.fail(fmt::format("{} must be a whole number, not {}", what, described(node)));
  return *value;
}

std::int64_t whole_number(const Field& field, std::int64_t least, std::int64_t most) {
  require_value(field);
  const std::int64_t value = whole_number(field.value, field.name);
  if (value < least) field.fail(fmt::format("{} must be at least {}, not {}", field.name, least, value));
  if (value > most)
    field.fail(
        fmt::format("{} is {}, which is past the limit of {}", field.name, described(field.value), most));
  return value;
}

double amount_of(const Field& field) {
  require_value(field);
  const auto value = has_text(field.value) ? parse_number(field.value.text()) : std::nullopt;
  if (!value || *value < 0) {
    field.fail(fmt::format("{} must be a number from 0 with no unit, such as 2 or 0.5, not {}", field.name,
                           described(field.value)));
  }
  return *value;
}

std::size_t keyword_of(const Field& field, Names keywords) {
  require_value(field);
  const std::string_view text = has_text(field.value) ? trimmed(field.value.text()) : "";
  const std::size_t index = index_in(keywords, text);
  if (index == keywords.size())
    field.fail(
        fmt::format("{} cannot be {}; {}", field.name, described(field.value), suggestion(text, keywords)));
  return index;
}

std::string described(Node node) {
  if (node.kind() == Kind::list) return "a list";
  if (node.kind() == Kind::mapping) return "a mapping";
  if (node.style() == Style::tagged) return "a YAML tag, which '!' starts";
  return node.text().empty() ? "an empty value" : quoted_text(node.text());
}

}  // namespace wb::yaml
