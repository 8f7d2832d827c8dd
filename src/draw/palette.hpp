// The colours of pictures. They bring their own dark ground, so they look the same on any page.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "draw/markup.hpp"

namespace wb::draw {

struct Colour {
  std::uint32_t rgb = 0;

  std::string text() const { return fmt::format("#{:06x}", rgb); }
};

namespace palette {

inline constexpr Colour page{0x0f141b};
inline constexpr Colour board{0x18212c};
inline constexpr Colour grid{0x232f3d};
inline constexpr Colour obstacle{0x4a586a};
inline constexpr Colour text{0xe9eef4};
inline constexpr Colour faint_text{0x8d9bad};
inline constexpr Colour metal{0xd5dde6};        // Whatever passes through the layers.
inline constexpr Colour plated_hole{0x8595a8};  // Light enough for a name to be read on it.
inline constexpr Colour region{0xc08a4a};
inline constexpr Colour failure{0xffdf3d};  // No wire is yellow, so that failures stand out.

inline constexpr std::array<Colour, 8> wires = {
    {{0xff6b5e}, {0x4aa3ff}, {0x43d18b}, {0xc48bff}, {0xff9f43}, {0x35d0dc}, {0xff7fbf}, {0xa3cf52}}};

inline Colour wire(std::size_t index) { return wires[index % wires.size()]; }

}  // namespace palette
}  // namespace wb::draw
