#include "formats/results/junit.hpp"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "judge/verdict.hpp"
#include "model/text.hpp"

namespace wb {
namespace {

// XML 1.0 has no way to write most control characters, nor U+FFFE and U+FFFF.
std::string xml_safe(std::string_view text) {
  std::string safe = printable(text);
  for (const char* illegal : {"\uFFFE", "\uFFFF"})
    for (auto at = safe.find(illegal); at != std::string::npos; at = safe.find(illegal, at))
      safe.replace(at, 3, "\uFFFD");
  return safe;
}

// A line for each failure, in the form that editors and log viewers turn into links.
std::string details_of(const BoardSummary& board) {
  std::string details;
  for (const Failure& failure : board.first_failures) {
    const std::string line = failure.place.line > 0 ? fmt::format(":{}", failure.place.line) : "";
    details +=
        xml_safe(fmt::format("{}{}: {}: {}", board.id, line, name_of(failure.kind), failure.message)) + '\n';
  }
  if (board.failure_count > board.first_failures.size())
    details += fmt::format("and {} more in the board's result file\n",
                           board.failure_count - board.first_failures.size());
  return details.empty() ? xml_safe(board.message) : details;
}

class TestSuite {
 public:
  void add(const BoardSummary& board) {
    const pugi::xml_node test = add_test(board.id);
    if (board.passed) return;
    if (board.status == Status::error) {
      ++errors_;
      add_problem(test, "error", name_of(FailureKind::error), board.message, details_of(board));
    } else {
      ++failures_;
      const std::string_view type =
          board.first_failures.empty() ? "failure" : name_of(board.first_failures[0].kind);
      add_problem(test, "failure", type, board.message, details_of(board));
    }
  }

  void add_missing(const Change& change) {
    ++failures_;
    add_problem(add_test(change.board), "failure", name_of(FailureKind::regression), change.message,
                change.message);
  }

  // Jenkins aborts on a report with no test in it.
  void fill_if_empty(bool finished) {
    if (tests_ > 0) return;
    const pugi::xml_node test = add_test("(no boards)");
    if (finished) return;
    ++errors_;
    const std::string message = "the run was interrupted before its first board";
    add_problem(test, "error", name_of(FailureKind::error), message, message);
  }

  std::string finish() && {
    for (pugi::xml_node node : {suites_, suite_}) {
      node.append_attribute("name") = "wirebatch";
      node.append_attribute("tests") = tests_;
      node.append_attribute("failures") = failures_;
      node.append_attribute("errors") = errors_;
    }
    suite_.append_attribute("skipped") = 0;
    pugi::xml_node declaration = document_.prepend_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    std::ostringstream xml;
    document_.save(xml, "  ");
    return std::move(xml).str();
  }

 private:
  pugi::xml_node add_test(std::string_view id) {
    ++tests_;
    pugi::xml_node test = suite_.append_child("testcase");
    test.append_attribute("name") = xml_safe(id).c_str();
    test.append_attribute("classname") = "wirebatch";
    return test;
  }

  static void add_problem(pugi::xml_node test, const char* element, std::string_view type,
                          std::string_view message, const std::string& details) {
    pugi::xml_node problem = test.append_child(element);
    problem.append_attribute("type") = std::string(type).c_str();
    problem.append_attribute("message") = xml_safe(message).c_str();
    problem.text() = details.c_str();
  }

  pugi::xml_document document_;
  pugi::xml_node suites_ = document_.append_child("testsuites");
  pugi::xml_node suite_ = suites_.append_child("testsuite");
  unsigned tests_ = 0;
  unsigned failures_ = 0;
  unsigned errors_ = 0;
};

}  // namespace

std::string write_junit(std::span<const BoardSummary> boards, const Comparison* comparison, bool finished) {
  TestSuite suite;
  for (const BoardSummary& board : boards) suite.add(board);
  if (comparison != nullptr)
    for (const Change& change : comparison->changes)
      if (change.kind == ChangeKind::missing_board) suite.add_missing(change);
  suite.fill_if_empty(finished);
  return std::move(suite).finish();
}

}  // namespace wb
