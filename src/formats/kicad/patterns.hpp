// The ways in which KiCad matches a name.
#pragma once

#include <regex.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wb::kicad {

// `*` stands for any text and `?` for any one character.
bool fits_wildcard(std::string_view name, std::string_view pattern);
bool fits_in_any_case(std::string_view name, std::string_view pattern);

// A net class's pattern. It matches a whole name as a wildcard, as a regular expression, or as a bus:
// D[0..7].
class NetPattern {
 public:
  // Throws InputError for an expression that could take without end.
  explicit NetPattern(std::string pattern);

  bool matches(const std::string& name) const;

 private:
  bool is_bus_member(std::string_view name) const;

  std::string pattern_;
  std::shared_ptr<regex_t> expression_;  // Null if the pattern is no regular expression, or needs none.
};

// The name of the other net of a differential pair. Empty if the name is not of that form.
std::string partner_name(std::string_view name);
// The name up to the sign of its half of the pair.
std::string_view pair_base_name(std::string_view name);

}  // namespace wb::kicad
