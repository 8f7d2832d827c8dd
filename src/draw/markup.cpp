#include "draw/markup.hpp"

#include <utf8.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "model/text.hpp"

namespace wb::draw {

std::string xml_text(std::string_view text) {
  const std::string shown = printable(text);
  std::string escaped;
  for (auto at = shown.begin(); at != shown.end();) {
    const auto first = at;
    const std::uint32_t code = utf8::unchecked::next(at);
    if (code == '&') {
      escaped += "&amp;";
    } else if (code == '<') {
      escaped += "&lt;";
    } else if (code == '>') {
      escaped += "&gt;";
    } else if (code == '"') {
      escaped += "&quot;";
    } else if (code == 0xfffe || code == 0xffff) {  // Valid UTF-8, but not allowed in XML.
      escaped += "\ufffd";
    } else {
      escaped.append(first, at);
    }
  }
  return escaped;
}

std::string shortened(std::string_view text, std::size_t limit) {
  std::string shown = printable(text);
  if (static_cast<std::size_t>(utf8::unchecked::distance(shown.begin(), shown.end())) <= limit) return shown;
  auto cut = shown.begin();
  utf8::unchecked::advance(cut, limit - 1);
  return std::string(shown.begin(), cut) + "…";
}

double text_width(std::string_view text) {
  double width = 0;
  for (const unsigned char byte : text) {
    if (byte >= 0xe3) {  // The first byte of a wide character.
      width += 1;
    } else if (byte >= 'A' && byte <= 'Z') {
      width += 0.7;
    } else if (byte < 0x80 || byte >= 0xc0) {
      width += 0.58;
    }
  }
  return width;
}

std::string base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
  text.append((4 - text.size() % 4) % 4, '=');
  return text;
}

}  // namespace wb::draw
