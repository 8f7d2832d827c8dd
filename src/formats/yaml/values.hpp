// Nodes read as the values that a format expects. Each throws InputError, in which `what` names the value.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/yaml/document.hpp"

namespace wb::yaml {

// A key and its value.
struct Field {
  std::string_view name;  // In lower case.
  Node key;
  Node value;

  bool is_empty() const { return value.kind() == Kind::null; }
  // At the value, or at the key if no value is written.
  [[noreturn]] void fail(std::string message) const { (is_empty() ? key : value).fail(std::move(message)); }
};

// Puts the field for names[i] in fields[i]. Keys match in any letter case, `<<` merges, and `x-` keys are
// skipped; other keys, and a key given twice, are errors. A `null` counts as absent, except as a name.
void read_fields(Node mapping, std::string_view what, std::span<const std::string_view> names,
                 std::span<std::optional<Field>> fields);

template <std::size_t Count>
std::array<std::optional<Field>, Count> fields_of(Node mapping, std::string_view what,
                                                  const std::string_view (&names)[Count]) {
  std::array<std::optional<Field>, Count> fields;
  read_fields(mapping, what, names, fields);
  return fields;
}

// The value, or nothing where the field is absent or empty.
std::optional<Node> list_of(const std::optional<Field>& field, std::string_view example);

std::string text_of(const Field& field);
std::string file_name_of(const Field& field);
std::int64_t whole_number(Node node, std::string_view what);
std::int64_t whole_number(const Field& field, std::int64_t least, std::int64_t most);
double amount_of(const Field& field);  // From 0.
std::size_t keyword_of(const Field& field, std::span<const std::string_view> keywords);

// For a message: "a list", "'abc'".
std::string described(Node node);

}  // namespace wb::yaml
