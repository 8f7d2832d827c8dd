#include "batch/run/start_order.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "batch/run/workers.hpp"
#include "batch/store/files.hpp"
#include "formats/pcb_format.hpp"

namespace wb {
namespace {

// Rough nanoseconds. Only the order of magnitude matters.
constexpr double per_board = 200'000;
constexpr double per_listed_byte = 100;
constexpr double per_cell_and_net = 1;
constexpr double per_cell_and_competing_net = 100;
constexpr double per_pcb = 1e10;
constexpr double cells_of_a_map_file = 512 * 512;

bool mentions(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
}

// 0 if the key is absent, or no number follows it.
double number_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return 0;
  text.remove_prefix(std::min(text.find_first_not_of("\"': ", at + key.size()), text.size()));
  unsigned number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

double occurrences(std::string_view text, std::string_view word) {
  double count = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

double estimated_work(const std::filesystem::path& path) {
  const FileStart start = peek_file(path);
  const std::string_view text = start.bytes;
  const auto size = static_cast<double>(start.file_size);
  if (pcb_format_of(path.native()) != nullptr || mentions(text, "pcb_file")) return per_pcb + size * size;
  if (text.empty()) return per_board;

  const double drawn = mentions(text, "map_file") ? cells_of_a_map_file : size;
  const double cells = std::max(number_after(text, "rows") * number_after(text, "cols"), drawn) *
                       std::max(number_after(text, "layers"), 1.0);
  const double nets = std::max(occurrences(text, "pins") * size / static_cast<double>(text.size()), 1.0);
  const bool compete = nets > 1 && !mentions(text, "independent");
  return per_board + size * per_listed_byte +
         cells * nets * (compete ? per_cell_and_competing_net : per_cell_and_net);
}

}  // namespace

std::vector<std::size_t> start_order(const BoardSet& boards) {
  std::vector<std::size_t> order(boards.ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (thread_count() == 1 || order.size() <= static_cast<std::size_t>(thread_count())) return order;

  std::vector<int> magnitude(order.size());
  for_each_task(order.size(), [&](std::size_t board) {
    magnitude[board] = std::ilogb(estimated_work(boards.path_of(boards.ids[board])));
  });
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t board) { return magnitude[board]; });
  return order;
}

}  // namespace wb
