// wirebatch convert: prints another program's input as a board.
#include "formats/board/convert.hpp"

#include <filesystem>

#include "batch/store/files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

// Scenarios often name their map with the folders of the machine that made them.
std::string read_map_beside(const fs::path& scenario, const std::string& name) {
  const fs::path folder = scenario.parent_path();
  const fs::path beside = folder / name.substr(name.find_last_of("/\\") + 1);
  std::error_code ignored;
  for (const fs::path& path : {beside, folder / name}) {
    if (fs::exists(path, ignored)) return read_file(path);
  }
  throw InputError("no such file; put it beside the scenario");
}

int convert(const Arguments& arguments) {
  const auto format = arguments.choice("from", {"classic", "movingai"});
  if (!format) throw UsageError("say what the file is with --from classic or --from movingai");
  const std::string& file = arguments.operands.front();
  try {
    const std::string bytes = file == "-" ? read_standard_input() : read_file(file);
    const auto read_map = [&](const std::string& name) { return read_map_beside(file, name); };
    print(Stream::out, *format == "classic" ? convert_classic(bytes) : convert_scenario(bytes, read_map));
    return exit_code::passed;
  } catch (const InputError& error) {
    print_problem(file == "-" ? "<stdin>" : file, error.problem());
    return exit_code::board_error;
  }
}

}  // namespace

Command convert_command() {
  return {
      .name = "convert",
      .summary = "print a board made from another program's input",
      .usage = "--from classic|movingai FILE",
      .details =
          "classic   rows and columns, obstacle pairs ended by '0 0', the start, the end\n"
          "movingai  a Moving AI .scen file, with its .map beside it; each problem becomes a net\n\n"
          "FILE may be '-' for standard input. The board needs no other file.",
      .example = "wirebatch convert --from movingai arena.map.scen > boards/arena.yaml",
      .least_operands = 1,
      .most_operands = 1,
      .options = {{"from", "FORMAT", "what FILE is: classic or movingai"}},
      .action = convert,
  };
}

}  // namespace wb
