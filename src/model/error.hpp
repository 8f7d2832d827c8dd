#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace wb {

// A place in a file. Both count from 1, the column in characters; 0 means unknown.
struct Place {
  int line = 0;
  int column = 0;
};

struct Problem {
  std::string message;  // One line: the cause and the mend. It holds no absolute path.
  Place place;
  std::string source_line;  // Shown above a caret; empty where there is none to show.
  int caret = 0;            // The character of `source_line` to point at, from 1. A long line is cut to fit.
};

// Something is wrong with a file's content. The caller knows which file.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Problem problem) : std::runtime_error(problem.message), problem_(std::move(problem)) {}
  explicit InputError(std::string message, Place place = {})
      : InputError(Problem{std::move(message), place}) {}

  const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

}  // namespace wb
