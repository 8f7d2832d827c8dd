// What the board reader needs from outside, as it touches no file system and knows no memory limit.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace wb {

// Each may be empty, and may throw anything to end the reading.
struct ReadHooks {
  // The bytes of a file named relative to the board. The message of an InputError, such as "no such file",
  // is reported after the file's name, at its place in the board. Without this, a `map_file` is an error.
  std::function<std::string(const std::string& name)> read_file;
  // Told the size of each large allocation (the parsed text, the grid) before it is made. The sizes add up.
  std::function<void(std::int64_t bytes)> before_allocating;
  // Called for every few kilobytes parsed.
  std::function<void()> while_reading;
};

}  // namespace wb
