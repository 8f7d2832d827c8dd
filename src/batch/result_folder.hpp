// The names of the files in a results folder.
#pragma once

#include <filesystem>
#include <string>

namespace wb {

struct ResultFolder {
  std::filesystem::path path;

  std::filesystem::path result(const std::string& id) const { return path / (id + ".json"); }
  std::filesystem::path session(const std::string& id) const { return path / (id + ".ses"); }
  std::filesystem::path picture(const std::string& id) const { return path / (id + ".svg"); }
  std::filesystem::path run_record() const { return path / "run.json"; }
  std::filesystem::path report() const { return path / "index.html"; }
  std::filesystem::path nets_table(bool finished = true) const {
    return path / (finished ? "summary.csv" : "summary.partial.csv");
  }
  std::filesystem::path boards_table(bool finished = true) const {
    return path / (finished ? "boards.csv" : "boards.partial.csv");
  }
};

}  // namespace wb
