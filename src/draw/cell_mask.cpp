#include "draw/cell_mask.hpp"

#include <png.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <vector>

namespace wb::draw {
namespace {

constexpr std::int64_t max_runs = 2000;  // Beyond this an image is smaller, and quicker to show.
constexpr int max_image_side = 8192;

// An upper bound: a run that crosses into the next word counts again.
std::int64_t count_runs(const BitGrid& cells) {
  std::int64_t runs = 0;
  for (int row = 0; row < cells.rows() && runs <= max_runs; ++row) {
    for (const std::uint64_t word : cells.row_words(row)) runs += std::popcount(word & ~(word << 1));
  }
  return runs;
}

// The first column from `col` on whose bit is `value`, or the width.
int next_column(const BitGrid& cells, int row, int col, bool value) {
  const auto words = cells.row_words(row);
  for (; col < cells.cols(); col += 64 - col % 64) {
    const std::uint64_t matches = (value ? words[col / 64] : ~words[col / 64]) >> (col % 64);
    if (matches != 0) return std::min(cells.cols(), col + std::countr_zero(matches));
  }
  return cells.cols();
}

std::string draw_runs(const BitGrid& cells, Colour colour) {
  std::string outline;
  for (int row = 0; row < cells.rows(); ++row) {
    for (int first = next_column(cells, row, 0, true); first < cells.cols();) {
      const int end = next_column(cells, row, first, false);
      append(outline, "M{0} {1}H{2}v1H{0}z", first, row, end);
      first = next_column(cells, row, end, true);
    }
  }
  return fmt::format(R"(<path fill="{}" d="{}"/>)", colour.text(), outline);
}

int count_cells(const BitGrid& cells, int row, int first, int end) {
  const auto words = cells.row_words(row);
  int count = 0;
  while (first < end) {
    const int taken = std::min(end - first, 64 - first % 64);
    count += std::popcount(words[first / 64] >> (first % 64) << (64 - taken));
    first += taken;
  }
  return count;
}

int divide_up(int amount, int divisor) { return (amount - 1) / divisor + 1; }

// A pixel stands for a square of cells, and its shade for the share of them that are in the set.
struct Image {
  int cells_a_side = 1;
  int width = 0;
  int height = 0;
  int shades = 2;
  std::vector<std::uint8_t> pixels;
};

Image image_of(const BitGrid& cells, std::int64_t max_pixels) {
  Image image{1, cells.cols(), cells.rows()};
  while (std::int64_t{image.width} * image.height > max_pixels ||
         std::max(image.width, image.height) > max_image_side) {
    const int side = image.cells_a_side * 2;
    image = {side, divide_up(cells.cols(), side), divide_up(cells.rows(), side), 4};
  }
  const int side = image.cells_a_side;
  for (int top = 0; top < cells.rows(); top += side) {
    const int bottom = std::min(cells.rows(), top + side);
    for (int left = 0; left < cells.cols(); left += side) {
      const int right = std::min(cells.cols(), left + side);
      int count = 0;
      for (int row = top; row < bottom; ++row) count += count_cells(cells, row, left, right);
      // Rounding up keeps a thin wall in sight.
      const std::int64_t area = std::int64_t{bottom - top} * (right - left);
      image.pixels.push_back((std::int64_t{count} * (image.shades - 1) + area - 1) / area);
    }
  }
  return image;
}

std::string encode_png(const Image& image, Colour colour) {
  std::vector<std::uint8_t> colour_map;
  for (int shade = 0; shade < image.shades; ++shade) {
    for (const int shift : {16, 8, 0}) colour_map.push_back(colour.rgb >> shift);
    colour_map.push_back(255 * shade / (image.shades - 1));
  }
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.width;
  header.height = image.height;
  header.format = PNG_FORMAT_RGBA_COLORMAP;
  header.colormap_entries = image.shades;
  png_alloc_size_t size = image.pixels.size() * 2 + 4096;  // More than a PNG of these pixels can take.
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), 0, colour_map.data()) ==
      0)
    throw std::runtime_error(fmt::format("cannot draw the board: {}", header.message));
  bytes.resize(size);
  return bytes;
}

}  // namespace

bool has_cells(const BitGrid& cells) { return count_runs(cells) > 0; }

std::string draw_cells(const BitGrid& cells, Colour colour, std::int64_t max_pixels) {
  if (count_runs(cells) <= max_runs) return draw_runs(cells, colour);
  const Image image = image_of(cells, max_pixels);
  return fmt::format(
      R"(<image width="{}" height="{}" preserveAspectRatio="none" image-rendering="optimizeSpeed" )"
      R"(style="image-rendering:pixelated" href="data:image/png;base64,{}"/>)",
      cells.cols(), cells.rows(), base64(encode_png(image, colour)));
}

}  // namespace wb::draw
