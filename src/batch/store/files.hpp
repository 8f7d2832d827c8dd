// Reading and writing whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "model/error.hpp"
#include "model/limits.hpp"

namespace wb {

// The command as a whole cannot be done. The message names the file or folder at fault.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr std::int64_t no_size_limit = INT64_MAX;

// Regular files only, so it never waits on a pipe. Throws InputError, whose message does not name the file.
std::string read_file(const std::filesystem::path& path, std::int64_t most_bytes = limits::file_bytes,
                      const std::function<void(std::int64_t bytes)>& before_allocating = {});
// Throws InputError.
std::string read_standard_input();

// "FILE:LINE: MESSAGE", for a stored file that cannot be read.
std::string problem_text(const std::filesystem::path& file, const Problem& problem);

// False only if it is known not to be there. A dangling link is there.
bool is_there(const std::filesystem::path& path);

struct FileStart {
  std::string bytes;
  std::int64_t file_size = 0;
};

// The first 4 KiB of a regular file, or nothing if it cannot be read.
FileStart peek_file(const std::filesystem::path& path);

// A file's bytes, one part after another.
using FileParts = std::span<const std::string>;

// Writes a draft, in `drafts` or else beside the file, and renames it, so that the name never holds a part.
// Makes missing folders. Throws WriteError.
void write_file(const std::filesystem::path& path, FileParts parts, const std::filesystem::path& drafts = {});
inline void write_file(const std::filesystem::path& path, const std::string& bytes) {
  write_file(path, FileParts(&bytes, 1));
}

// The same, except that a file that has these bytes already only gets a new time. Replacing a file makes
// ext4 write it out at once, which takes many times longer than routing a small board.
void update_file(const std::filesystem::path& path, FileParts parts, const std::filesystem::path& drafts);

// Making a file locks its folder, so threads that write many files each want a folder for their drafts.
std::filesystem::path draft_folder(const std::filesystem::path& parent, int number);

// As `write_file` for a name that the user chose, except that a device, a pipe or a link is written through.
void write_named_file(const std::filesystem::path& path, const std::string& bytes);

// Removes what a killed `write_file` left in the folder and in its draft folders.
void remove_temporary_files(const std::filesystem::path& folder);

class WriteError : public RunError {
 public:
  WriteError(const std::filesystem::path& path, std::error_code cause)
      : RunError("cannot write " + path.string() + ": " + cause.message()), cause_(cause) {}

  std::error_code cause() const { return cause_; }

 private:
  std::error_code cause_;
};

std::error_code write_all(int descriptor, std::string_view bytes);

}  // namespace wb
