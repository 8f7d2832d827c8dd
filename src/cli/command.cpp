// Parsing a command line with Boost.Program_options. Values are taken as text and converted here, because
// the library reads "-1" as a huge unsigned number and "nan" as a double.
#include "cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cctype>
#include <charconv>
#include <cmath>

namespace wb {
namespace {

namespace po = boost::program_options;

std::vector<Option> with_help(std::vector<Option> options) {
  options.push_back({"help", "", "show this help", 'h'});
  return options;
}

std::vector<po::option> split_options(const std::vector<Option>& options,
                                      std::span<const std::string> words) {
  po::options_description known;
  for (const Option& option : options) {
    const std::string names = option.letter != 0 ? option.name + ',' + option.letter : option.name;
    known.add_options()(names.c_str(), new po::untyped_value(option.value.empty()));
  }
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser({words.begin(), words.end()}).options(known).style(style).run().options;
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

void add_option(Arguments& arguments, const Option& option, const po::option& parsed) {
  if (arguments.has(option.name) && !option.repeatable)
    throw UsageError(fmt::format("--{} is given twice", option.name));
  std::vector<std::string>& values = arguments.given[option.name];
  if (option.value.empty()) return;
  const std::string& value = parsed.value.front();
  const bool took_next_option = parsed.original_tokens.size() > 1 && value.size() > 1 && value[0] == '-' &&
                                (value[1] == '-' || std::isalpha(static_cast<unsigned char>(value[1])) != 0);
  if (value.empty() || took_next_option)
    throw UsageError(fmt::format("--{} needs a value: --{} {}", option.name, option.name, option.value));
  values.push_back(value);
}

// Takes the number off the front of `text`.
template <typename Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

template <typename Number>
std::optional<Number> number_between(const Arguments& arguments, std::string_view name, Number least,
                                     Number most, std::string_view kind) {
  const std::optional<std::string> written = arguments.text(name);
  if (!written) return std::nullopt;
  std::string_view rest = *written;
  const std::optional<Number> number = take_number<Number>(rest);
  if (number && rest.empty() && *number >= least && *number <= most) return number;
  throw UsageError(fmt::format("--{} takes {} from {} to {}, not '{}'", name, kind, least, most, *written));
}

// "", "b", "k", "kb", "ki", "kib", "m", and so on: all powers of 1024.
std::optional<double> bytes_in_unit(std::string unit) {
  std::erase(unit, ' ');
  for (char& letter : unit) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (unit.ends_with('b')) unit.pop_back();
  if (unit.empty()) return 1;
  const std::size_t power = std::string_view("kmgt").find(unit[0]);
  if (power == std::string_view::npos || (unit.size() > 1 && unit.substr(1) != "i")) return std::nullopt;
  return std::pow(1024.0, power + 1);
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = given.find(name);
  if (found == given.end()) return std::nullopt;
  return found->second.front();
}

std::string Arguments::required(std::string_view name) const {
  if (!has(name)) throw UsageError(fmt::format("--{} is required", name));
  return *text(name);
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = given.find(name);
  return found == given.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::choice(std::string_view name,
                                             std::initializer_list<std::string_view> words) const {
  std::optional<std::string> written = text(name);
  if (!written || std::ranges::find(words, *written) != words.end()) return written;
  std::string list;
  for (const std::string_view& word : words) {
    if (!list.empty()) list += &word + 1 == words.end() ? " or " : ", ";
    list += word;
  }
  throw UsageError(fmt::format("--{} takes {}, not '{}'", name, list, *written));
}

std::optional<std::uint64_t> Arguments::whole(std::string_view name, std::uint64_t least,
                                              std::uint64_t most) const {
  return number_between(*this, name, least, most, "a whole number");
}

std::optional<double> Arguments::number(std::string_view name, double least, double most) const {
  return number_between(*this, name, least, most, "a number");
}

std::optional<std::uint64_t> Arguments::bytes(std::string_view name) const {
  const std::optional<std::string> written = text(name);
  if (!written) return std::nullopt;
  std::string_view rest = *written;
  const std::optional<double> number = take_number<double>(rest);
  const double size = number.value_or(0) * bytes_in_unit(std::string(rest)).value_or(0);
  if (size >= 1 && size < 0x1p63) return static_cast<std::uint64_t>(size);
  throw UsageError(fmt::format("--{} takes a size such as 512M or 4G, not '{}'", name, *written));
}

Arguments parse_arguments(const Command& command, std::span<const std::string> words) {
  const std::vector<Option> options = with_help(command.options);
  Arguments arguments;
  for (const po::option& parsed : split_options(options, words)) {
    if (parsed.position_key >= 0) {
      arguments.operands.push_back(parsed.value.front());
      continue;
    }
    const auto option = std::ranges::find(options, parsed.string_key, &Option::name);
    if (option == options.end()) throw UsageError("an option has no name");
    add_option(arguments, *option, parsed);
  }
  if (arguments.has("help")) return arguments;

  const std::string usage = fmt::format("wirebatch {} {}", command.name, command.usage);
  if (arguments.operands.size() < command.least_operands) throw UsageError("too few arguments: " + usage);
  if (arguments.operands.size() > command.most_operands)
    throw UsageError(fmt::format("unexpected '{}': {}", arguments.operands[command.most_operands], usage));
  if (std::ranges::find(arguments.operands, "") != arguments.operands.end())
    throw UsageError("an argument is empty: " + usage);
  return arguments;
}

std::string help_text(const Command& command) {
  std::string text =
      fmt::format("Usage: wirebatch {} {} [OPTIONS]\n\n{}{}.\n", command.name, command.usage,
                  static_cast<char>(std::toupper(command.summary[0])), command.summary.substr(1));
  if (!command.details.empty()) text += command.details + '\n';
  text += "\nOptions:\n";
  for (const Option& option : with_help(command.options)) {
    const std::string letter = option.letter != 0 ? fmt::format("-{},", option.letter) : "";
    text += fmt::format("  {:3} --{:22} {}\n", letter, option.name + ' ' + option.value, option.help);
  }
  text += "\nExample:\n  ";
  for (const char letter : command.example) text += letter == '\n' ? "\n  " : std::string(1, letter);
  return text + '\n';
}

}  // namespace wb
