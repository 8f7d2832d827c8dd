// Side files that no result lists, known by how they start and end: those of release 1, which wrote only
// sessions and pictures, and the picture that a run without --svg leaves beside an unchanged result.
#pragma once

#include <string>
#include <string_view>

#include "draw/svg.hpp"
#include "formats/specctra/ses.hpp"

namespace wb {

struct SignedKind {
  std::string_view suffix;     // After the board's id.
  std::string_view signature;  // Near the start.
  std::string_view ending;

  std::string name_for(const std::string& id) const { return id + std::string(suffix); }
};

inline constexpr SignedKind signed_session{".ses", ses_signature, "\n)\n"};
inline constexpr SignedKind signed_picture{".svg", svg_signature, "</svg>\n"};

}  // namespace wb
