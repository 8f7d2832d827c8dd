// What a command is: its options, its help, and the function that does its job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace wb {

namespace exit_code {
inline constexpr int passed = 0;
inline constexpr int failed = 1;
inline constexpr int not_done = 2;  // Also what `main` returns for any exception that a command lets through.
inline constexpr int board_error = 3;
inline constexpr int signal_base = 128;
}  // namespace exit_code

// The command line is wrong. `main` prints the message and points to the command's help.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  std::string name;   // Without the dashes.
  std::string value;  // As the help shows it, such as "DIR". Empty for a switch.
  std::string help;
  char letter = 0;
  bool repeatable = false;
};

// A parsed command line. Each reader gives nothing for an absent option and throws UsageError on a bad value.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> given;

  bool has(std::string_view name) const { return given.contains(name); }
  std::optional<std::string> text(std::string_view name) const;
  std::string required(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> choice(std::string_view name,
                                    std::initializer_list<std::string_view> words) const;
  std::optional<std::uint64_t> whole(std::string_view name, std::uint64_t least, std::uint64_t most) const;
  std::optional<double> number(std::string_view name, double least, double most) const;
  std::optional<std::uint64_t> bytes(std::string_view name) const;  // "512M", "1.5GiB"
};

inline constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

struct Command {
  std::string name;
  std::string summary;  // One line, for the list of commands.
  std::string usage;    // What follows the name, such as "OLD NEW".
  std::string details;  // Lines of at most 100 characters. May be empty.
  std::string example;  // Whole command lines.
  std::size_t least_operands = 0;
  std::size_t most_operands = 0;
  std::vector<Option> options;
  int (*action)(const Arguments&) = nullptr;  // Returns the exit code.
};

// `words` follow the command's name. Every command has the switch `help`, which waives the operand count.
Arguments parse_arguments(const Command& command, std::span<const std::string> words);

std::string help_text(const Command& command);

}  // namespace wb
