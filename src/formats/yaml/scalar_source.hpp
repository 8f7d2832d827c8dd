// What yaml-cpp's events leave out about a scalar, looked up in the text at their marks.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wb::yaml {

// Where a node's content starts, after any anchor and tag.
std::size_t skip_properties(std::string_view text, std::size_t offset);

// How the null at `offset` is spelled: "null", "~", or empty if nothing is written.
std::string_view null_spelling(std::string_view text, std::size_t offset, bool is_key);

// Whether the quoted text at `offset` runs over a line that reads as an entry of the block around it, which
// is indented by `indent`. Its closing quote is then missing, and a later quote stands in for it.
bool swallows_entries(std::string_view text, std::size_t offset, std::size_t indent);

// yaml-cpp decodes the escapes \_ and \N to Latin-1. This gives UTF-8.
std::string with_escapes_mended(std::string_view value);

}  // namespace wb::yaml
