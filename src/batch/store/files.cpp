#include "batch/store/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>

#include "batch/store/descriptor.hpp"
#include "model/error.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

InputError too_large(std::int64_t most_bytes) {
  return InputError(fmt::format("the file is larger than the limit of {} MiB", most_bytes >> 20));
}

InputError unreadable(const std::string& cause) { return InputError("cannot read the file: " + cause); }

// Less than `size` only at the end of the file.
std::size_t read_up_to(int descriptor, char* buffer, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = ::read(descriptor, buffer + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw unreadable(last_system_error().message());
    if (count > 0) filled += count;
  }
  return filled;
}

class RegularFile {
 public:
  explicit RegularFile(const fs::path& path)
      : file_(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) {
    if (!file_ || ::fstat(file_.number(), &facts_) != 0) {
      const std::string cause = last_system_error().message();
      std::error_code ignored;
      const bool dangles = fs::is_symlink(path, ignored) && !fs::exists(path, ignored);
      throw unreadable(dangles ? "it is a link that leads to no file" : cause);
    }
    if (!S_ISREG(facts_.st_mode)) throw unreadable("it is not a regular file");
  }

  std::int64_t size() const { return facts_.st_size; }

  std::string read(std::size_t count) const {
    std::string bytes(count, '\0');
    bytes.resize(read_up_to(file_.number(), bytes.data(), count));
    return bytes;
  }

 private:
  Descriptor file_;
  struct stat facts_ {};
};

bool has_content(const fs::path& path, FileParts parts) {
  constexpr std::size_t block = 1 << 20;
  std::int64_t size = 0;
  for (const std::string& part : parts) size += std::ssize(part);
  try {
    const RegularFile file(path);
    if (file.size() != size) return false;
    for (const std::string_view part : parts) {
      for (std::size_t at = 0; at < part.size(); at += block) {
        const std::string_view bytes = part.substr(at, block);
        if (file.read(bytes.size()) != bytes) return false;
      }
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

constexpr std::string_view temporary_prefix = ".wirebatch-";
constexpr std::string_view temporary_suffix = ".tmp";

// Short, so that it fits wherever the final name does.
fs::path temporary_in(const fs::path& folder) {
  static const pid_t process = getpid();
  static std::atomic<unsigned> count = 0;
  return folder / fmt::format("{}{}-{}{}", temporary_prefix, process, count++, temporary_suffix);
}

Descriptor create(const fs::path& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

// Makes a system call that puts a file at `path`, and again if the file's folder had to be made first.
std::error_code making_folders(const fs::path& path, const std::function<bool()>& call) {
  if (call()) return {};
  if (errno != ENOENT || !path.has_parent_path()) return last_system_error();
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  return error || call() ? error : last_system_error();
}

}  // namespace

std::string read_file(const fs::path& path, std::int64_t most_bytes,
                      const std::function<void(std::int64_t)>& before_allocating) {
  const RegularFile file(path);
  if (file.size() > most_bytes) throw too_large(most_bytes);
  if (before_allocating) before_allocating(file.size());
  return file.read(file.size());
}

std::string problem_text(const std::filesystem::path& file, const Problem& problem) {
  const std::string line = problem.place.line > 0 ? fmt::format(":{}", problem.place.line) : "";
  return fmt::format("{}{}: {}", file.string(), line, problem.message);
}

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::symlink_status(path, ignored).type() != std::filesystem::file_type::not_found;
}

FileStart peek_file(const fs::path& path) {
  try {
    const RegularFile file(path);
    return {file.read(std::min<std::int64_t>(file.size(), 4096)), file.size()};
  } catch (const InputError&) {
    return {};
  }
}

std::string read_standard_input() {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = read_up_to(STDIN_FILENO, block.data(), block.size())) {
    if (bytes.size() + count > limits::file_bytes) throw too_large(limits::file_bytes);
    bytes.append(block.data(), count);
  }
  return bytes;
}

void write_file(const fs::path& path, FileParts parts, const fs::path& drafts) {
  const fs::path temporary = temporary_in(drafts.empty() ? path.parent_path() : drafts);
  Descriptor file;
  std::error_code error = making_folders(temporary, [&] {
    file = create(temporary);
    return static_cast<bool>(file);
  });
  for (const std::string& part : parts) {
    if (!error) error = write_all(file.number(), part);
  }
  if (!error && !file.close()) error = last_system_error();
  if (!error) error = making_folders(path, [&] { return std::rename(temporary.c_str(), path.c_str()) == 0; });
  if (!error) return;
  ::unlink(temporary.c_str());
  if (error == std::errc::cross_device_link && !drafts.empty()) return write_file(path, parts);
  throw WriteError(path, error);
}

void update_file(const fs::path& path, FileParts parts, const fs::path& drafts) {
  if (!has_content(path, parts) || ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0)
    write_file(path, parts, drafts);
}

fs::path draft_folder(const fs::path& parent, int number) {
  return parent / fmt::format("{}{}{}", temporary_prefix, number, temporary_suffix);
}

void write_named_file(const fs::path& path, const std::string& bytes) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (!fs::exists(status) || fs::is_regular_file(status)) return write_file(path, bytes);
  const Descriptor file = create(path);
  error = file ? write_all(file.number(), bytes) : last_system_error();
  if (error) throw WriteError(path, error);
}

void remove_temporary_files(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(temporary_prefix) || !name.ends_with(temporary_suffix)) continue;
    if (fs::is_directory(entry.symlink_status(ignored))) remove_temporary_files(entry);
    fs::remove(entry, ignored);
  }
}

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {  // Some CI runners hand over a non-blocking pipe.
      pollfd pipe{descriptor, POLLOUT, 0};
      ::poll(&pipe, 1, -1);
    } else if (errno != EINTR) {
      return last_system_error();
    }
  }
  return {};
}

}  // namespace wb
