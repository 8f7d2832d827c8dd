#include "batch/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cstdio>

#include "batch/descriptor.hpp"
#include "model/error.hpp"

namespace wb {
namespace {

namespace fs = std::filesystem;

InputError too_large(std::int64_t most_bytes) {
  return InputError(fmt::format("the file is larger than the limit of {} MiB", most_bytes >> 20));
}

InputError unreadable() { return InputError("cannot read the file: " + last_system_error().message()); }

// Less than `size` only at the end of the file.
std::size_t read_up_to(int descriptor, char* buffer, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = ::read(descriptor, buffer + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw unreadable();
    if (count > 0) filled += count;
  }
  return filled;
}

// Short, so that it fits wherever the final name does.
fs::path temporary_beside(const fs::path& path) {
  static const pid_t process = getpid();
  static std::atomic<unsigned> count = 0;
  return fs::path(path).replace_filename(fmt::format(".wirebatch-{}-{}.tmp", process, count++));
}

Descriptor create(const fs::path& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

}  // namespace

std::string read_file(const fs::path& path, std::int64_t most_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat facts {};
  if (!file || ::fstat(file.number(), &facts) != 0) throw unreadable();
  if (!S_ISREG(facts.st_mode)) throw InputError("cannot read the file: it is not a regular file");
  if (facts.st_size > most_bytes) throw too_large(most_bytes);
  std::string bytes(facts.st_size, '\0');
  bytes.resize(read_up_to(file.number(), bytes.data(), bytes.size()));
  return bytes;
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

void write_file(const fs::path& path, std::string_view bytes) {
  const fs::path temporary = temporary_beside(path);
  std::error_code error;
  Descriptor file = create(temporary);
  if (!file && errno == ENOENT && path.has_parent_path()) {
    fs::create_directories(path.parent_path(), error);
    if (error) throw WriteError(path, error);
    file = create(temporary);
  }
  if (!file) throw WriteError(path, last_system_error());
  error = write_all(file.number(), bytes);
  if (!error && (!file.close() || std::rename(temporary.c_str(), path.c_str()) != 0))
    error = last_system_error();
  if (!error) return;
  ::unlink(temporary.c_str());
  throw WriteError(path, error);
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
