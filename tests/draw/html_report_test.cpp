#include "draw/html_report.hpp"

#include "support/catch.hpp"

namespace wb {
namespace {

TEST_CASE("a full report keeps every row and gives its pictures to the worst boards") {
  std::vector<BoardSummary> boards;
  for (const char* id : {"a", "b", "c"})
    boards.push_back({.id = id, .status = Status::routed, .passed = *id != 'c'});
  HtmlReport report(boards, std::nullopt, {.picture_bytes = 1000});
  CHECK(report.worst_first() == std::vector<std::size_t>{2, 0, 1});
  for (const std::size_t board : report.worst_first())
    report.add_page(board, {.picture = draw::Picture{.markup = std::string(1 << 20, 'x')}});
  const std::string html = report.finish();
  CHECK(html.find("pictures of the worst 1 board only") != std::string::npos);
  CHECK(html.find(R"("id":"c")") < html.find(R"("id":"a")"));
  CHECK(html.find(R"("id":"b")") != std::string::npos);
}

}  // namespace
}  // namespace wb
