// Framing a picture with its title, figures and legend.
#include "draw/svg.hpp"

#include <algorithm>

#include "draw/picture.hpp"
#include "draw/wording.hpp"

namespace wb::draw {
namespace {

constexpr std::size_t grid_bytes = 950'000;
constexpr std::size_t pcb_bytes = 16'000'000;
constexpr double padding = 20;
constexpr double header_height = 56;
constexpr double line_height = 20;
constexpr double title_font = 16;
constexpr double small_font = 12;

// The legend in as many lines as it needs, then the notes. Moves `top` past them.
std::string draw_footer(const Picture& picture, double width, double& top) {
  std::string markup;
  double left = padding;
  for (const LegendKey& key : picture.legend) {
    const double key_width = 26 + text_width(key.label) * small_font;
    if (left > padding && left + key_width > width - padding) {
      left = padding;
      top += line_height;
    }
    append(markup, "<g transform=\"translate({} {})\">{}<text x=\"26\" y=\"10\">{}</text></g>\n",
           rounded(left), top, key.symbol, xml_text(key.label));
    left += key_width + 12;
  }
  if (!picture.legend.empty()) top += line_height;
  for (const std::string& note : picture.notes) {
    append(markup, "<text x=\"{}\" y=\"{}\">{}</text>\n", padding, top + 10, xml_text(note));
    top += line_height;
  }
  return markup;
}

std::string framed(const Picture& picture, std::string_view name, const BoardResult& result) {
  const std::string title = shortened(name, 80);
  const std::string figures = outcome_text(result);
  double widest_text = std::max(text_width(title) * title_font * 1.1, text_width(figures) * small_font);
  for (const std::string& note : picture.notes)
    widest_text = std::max(widest_text, text_width(note) * small_font);
  const double width = std::ceil(std::max(picture.width, widest_text + 2 * padding));
  double bottom = header_height + picture.height;
  const std::string footer = draw_footer(picture, width, bottom);

  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                  R"(font-family="system-ui,Helvetica,Arial,sans-serif">)",
                  width, bottom + 10);
  append(svg, "\n{}\n{}\n", svg_signature, tooltip(title));
  append(svg, "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{}\"/>\n", palette::page.text());
  append(svg, "<text x=\"{}\" y=\"30\" font-size=\"{}\" font-weight=\"600\" fill=\"{}\">{}</text>\n", padding,
         title_font, palette::text.text(), xml_text(title));
  append(svg, "<g font-size=\"{}\" fill=\"{}\"><text x=\"{}\" y=\"48\">{}</text>\n{}</g>\n", small_font,
         palette::faint_text.text(), padding, figures, footer);
  append(svg, "<g transform=\"translate({} {})\">\n", std::floor((width - picture.width) / 2), header_height);
  if (!picture.millimetres) return svg + picture.markup + "</g>\n</svg>\n";
  // A zone may reach far past its board. An inner `svg` cuts it off before the title.
  append(svg, "<svg width=\"{}\" height=\"{}\">\n", picture.width, picture.height);
  return svg + picture.markup + "</svg>\n</g>\n</svg>\n";
}

}  // namespace
}  // namespace wb::draw

namespace wb {

std::string draw_svg(const Board& board, const BoardResult& result) {
  return draw::framed(draw::picture_of(board, result, draw::grid_bytes),
                      board.name.empty() ? result.id : board.name, result);
}

std::string draw_svg(const Pcb& pcb, const BoardResult& result) {
  return draw::framed(draw::picture_of(pcb, result, draw::pcb_bytes), result.id, result);
}

}  // namespace wb
