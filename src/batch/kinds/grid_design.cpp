#include "batch/kinds/grid_design.hpp"

#include <fmt/core.h>

#include "check/grid_check.hpp"
#include "draw/svg.hpp"
#include "formats/text/source_text.hpp"
#include "grid/route_board.hpp"
#include "judge/verdict.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

Problem failed_check(const Fault& fault) {
  const std::string net = fault.net ? fmt::format("net {}: ", quoted_text(*fault.net)) : "";
  return {fmt::format("internal error: the routing failed its check and was discarded: {}{}", net,
                      fault.message)};
}

std::uint64_t memory_of(const Board& board) {
  std::uint64_t bytes =
      board.layers.size() * board.rows * board.layers.front().blocked.row_words(0).size_bytes();
  for (const Net& net : board.nets)
    bytes += sizeof net + net.name.size() + net.pins.size() * sizeof(Position);
  return bytes;
}

class GridDesign final : public Design {
 public:
  explicit GridDesign(Board board) : board_(std::move(board)) {
    name = board_.name;
    description = board_.description;
  }

  BoardKind kind() const override { return BoardKind::grid; }

  std::uint64_t solving_memory(int threads) const override {
    return memory_of(board_) + routing_memory(board_, threads) + grid_check_memory(board_);
  }

  // A long wire takes far more room as a list of cells than the router's corners did.
  std::uint64_t writing_memory(const BoardResult& result, PathStyle style) const override {
    if (style != PathStyle::cells) return 0;
    constexpr std::uint64_t copies = 2;  // The longest wire is there twice while it is written.
    const std::string longest = fmt::format("[{},{},{}]", result.rows, result.cols, result.layers);
    return copies * longest.size() * result.figures().length;
  }

  BoardResult solve(const RouteOptions& options) const override {
    Routing routing = route_board(board_, options);
    const std::vector<Fault> faults = check_grid(board_, routing);
    if (!faults.empty()) return {.error = failed_check(faults.front())};
    return {.kind = BoardKind::grid,
            .rows = board_.rows,
            .cols = board_.cols,
            .layers = board_.layer_count(),
            .independent = board_.mode == Mode::independent,
            .routing = std::move(routing),
            .warnings = warnings};
  }

  std::vector<Failure> failures(const BoardResult& result, const Baseline* baseline) const override {
    return judge(result, board_, baseline);
  }

  std::vector<SideFile> side_files(const BoardResult& /*result*/) const override { return {}; }
  std::optional<std::string> routed_name(const std::string& /*id*/) const override { return std::nullopt; }

  std::vector<Fault> check(const BoardResult& result, const ResultFolder& /*folder*/,
                           const std::string& /*id*/) const override {
    std::vector<Fault> faults = check_grid(board_, result.routing);
    const auto compare = [&](std::string_view what, int stated, int actual) {
      if (stated == actual) return;
      faults.push_back({std::nullopt,
                        fmt::format("the result has {} '{}', but the board has '{}'", what, stated, actual)});
    };
    compare("rows", result.rows, board_.rows);
    compare("cols", result.cols, board_.cols);
    compare("layers", result.layers, board_.layer_count());
    return faults;
  }

  bool has_shape_of(const BoardResult& result) const override {
    return result.kind == kind() && board_.rows == result.rows && board_.cols == result.cols &&
           board_.layer_count() == result.layers;
  }

  draw::Picture picture(const BoardResult& result, std::size_t max_bytes) const override {
    return draw::picture_of(board_, result, max_bytes);
  }

  std::string svg(const BoardResult& result) const override { return draw_svg(board_, result); }

  TerminalView view(const BoardResult& result, const Terminal& terminal) const override {
    if (fits(board_, terminal))
      return {list_nets(board_, result, terminal) + '\n' + draw_text(board_, result, terminal)};
    return {list_briefly(result, terminal) + '\n',
            fmt::format("The board, {} by {} with {}, is too large to draw here", board_.rows, board_.cols,
                        counted(board_.layers.size(), "layer"))};
  }

 private:
  Board board_;
};

}  // namespace

std::unique_ptr<Design> grid_design(Board board) { return std::make_unique<GridDesign>(std::move(board)); }

}  // namespace wb
