// Finding the boards that a command line names, and giving each its id.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "batch/find/selection.hpp"

namespace wb {

struct BoardSearch {
  std::vector<std::string> paths;  // Folders, files and globs.
  std::optional<std::filesystem::path> root;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::optional<Shard> shard;
  std::optional<std::filesystem::path> out;  // A folder that is not searched.
};

struct BoardSet {
  std::filesystem::path root;  // As short as the arguments allow; empty for the working folder.
  Selection selection;
  std::vector<std::string> ids;  // In byte order. Empty only for a shard of a set that has boards.
  std::vector<std::string> ids_of_other_shards;
  std::string digest;  // Of the ids in all shards: it tells shards of different sets apart.

  std::filesystem::path path_of(const std::string& id) const { return root / id; }
};

// Throws RunError if a path does not exist, a folder cannot be read, or no board matches.
BoardSet find_boards(const BoardSearch& search);

}  // namespace wb
