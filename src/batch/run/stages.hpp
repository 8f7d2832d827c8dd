// How far the boards under way are, for another thread to show.
#pragma once

#include <chrono>
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "route/options.hpp"

namespace wb {

class Stages {
 public:
  struct Stage {
    std::string board;
    BoardProgress progress;
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
  };

  // A board's place in the list, from its first report until this ends.
  class Entry {
   public:
    Entry(Stages& stages, const std::string& board) : stages_(stages), board_(board) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      if (!place_) return;
      const std::scoped_lock lock(stages_.mutex_);
      stages_.list_.erase(*place_);
    }

    void report(const BoardProgress& progress) {
      const std::scoped_lock lock(stages_.mutex_);
      if (!place_) place_ = stages_.list_.insert(stages_.list_.end(), {board_});
      (*place_)->progress = progress;
    }

   private:
    Stages& stages_;
    const std::string& board_;
    std::optional<std::list<Stage>::iterator> place_;
  };

  // Of the board that has been under way for longest.
  std::optional<Stage> oldest() const {
    const std::scoped_lock lock(mutex_);
    return list_.empty() ? std::nullopt : std::optional(list_.front());
  }

 private:
  mutable std::mutex mutex_;
  std::list<Stage> list_;
};

}  // namespace wb
