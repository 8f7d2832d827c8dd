// SIGINT and SIGTERM.
#pragma once

#include <atomic>

namespace wb {

// While it lives, either signal sets the flag. Afterwards, either ends the program with 128 + its number.
class SignalWatch {
 public:
  explicit SignalWatch(std::atomic<bool>& flag);
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch();
};

// The first signal that came, or 0.
int caught_signal();

}  // namespace wb
