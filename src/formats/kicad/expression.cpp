#include "formats/kicad/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "formats/sexpr/tree.hpp"
#include "formats/text/lines.hpp"
#include "formats/text/source_text.hpp"
#include "model/limits.hpp"

namespace wb::kicad {
namespace {

using Kind = Expression::Kind;

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : text_(text), rest_(text) {}

  Expression whole() {
    Expression expression = conjunction();
    if (!take("") || !rest_.empty()) fail("an operator");
    return expression;
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw sexpr::ErrorAt(start_in(text_, rest_),
                         fmt::format("expected {} in the condition, found {}", expected,
                                     rest_.empty() ? "its end" : quoted_text(rest_)));
  }

  bool take(std::string_view sign) {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
    return take_prefix(rest_, sign);
  }

  Expression series(Kind kind, std::string_view sign, Expression (ExpressionParser::*part)()) {
    Expression all{kind};
    do {
      all.operands.push_back((this->*part)());
    } while (take(sign));
    if (all.operands.size() > 1) return all;
    return std::move(all.operands.front());
  }

  // In KiCad, unlike in C, || binds more tightly than &&.
  Expression conjunction() { return series(Kind::both, "&&", &ExpressionParser::alternatives); }
  Expression alternatives() { return series(Kind::either, "||", &ExpressionParser::comparison); }

  Expression comparison() {
    Expression first = operand();
    for (int count = 0;; ++count) {
      Expression joined{take("==") ? Kind::equal : take("!=") ? Kind::unequal : Kind::other};
      const auto is_taken = [&](std::string_view sign) { return take(sign); };
      if (joined.kind == Kind::other && std::ranges::none_of(other_signs, is_taken)) return first;
      joined.operands.push_back(std::move(first));
      joined.operands.push_back(operand());
      first = count == 0 ? std::move(joined) : Expression{};
    }
  }

  Expression operand() {
    if (++depth_ > limits::nesting) fail("less nesting");
    Expression expression;
    if (take("!")) {
      expression.kind = Kind::negation;
      expression.operands.push_back(operand());
    } else if (take("-") || take("+")) {
      operand();
    } else if (take("(")) {
      expression = conjunction();
      if (!take(")")) fail("')'");
    } else if (take("'")) {
      expression = quoted_value();
    } else {
      expression = reference();
    }
    --depth_;
    return expression;
  }

  Expression quoted_value() {
    Expression value{Kind::text};
    while (!take_prefix(rest_, "'")) {
      if (rest_.empty()) fail("a closing quote");
      if (rest_.starts_with("\\'")) rest_.remove_prefix(1);
      value.name += rest_.front();
      rest_.remove_prefix(1);
    }
    return value;
  }

  Expression reference() {
    const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
    const std::string_view start = rest_;
    std::string name;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      const char byte = lower_case(rest_.front());
      if (!is_digit(byte) && (byte < 'a' || byte > 'z') &&
          std::string_view("_.${}").find(byte) == std::string_view::npos)
        break;
      name += byte;
    }
    if (name.empty()) fail("a value");
    if (is_digit(name.front()) || name.front() == '.') {
      for (const std::string_view unit : units) take(unit);
      return {};
    }
    Expression expression{.kind = Kind::property, .written = std::string(start.substr(0, name.size()))};
    const std::size_t dot = name.find('.');
    expression.name = name.substr(dot + 1);
    if (dot != std::string::npos) expression.object = name.substr(0, dot);
    if (!take("(")) return expression;
    expression.kind = Kind::call;
    if (take(")")) return expression;
    do {
      expression.operands.push_back(conjunction());
    } while (take(","));
    if (!take(")")) fail("')'");
    return expression;
  }

  static constexpr std::array<std::string_view, 8> other_signs{"<=", ">=", "<", ">", "+", "-", "*", "/"};
  static constexpr std::array<std::string_view, 7> units{"mm", "mil", "um", "in", "deg", "ps", "fs"};

  std::string_view text_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text) { return ExpressionParser(text).whole(); }

}  // namespace wb::kicad
