// Running work on a chosen number of TBB threads.
#pragma once

#include <cstddef>
#include <functional>

namespace wb {

// Calls `work` in an arena of this many threads, even where that is more than the machine has.
void with_jobs(int jobs, const std::function<void()>& work);

// Calls `work`, whose own parallel loops may use only this many of the caller's threads.
void with_fewer_threads(int threads, const std::function<void()>& work);

// The threads of the caller's arena.
int thread_count();

// The caller's place among them, from 0.
int thread_number();

// Starts `task(0)` to `task(count - 1)` in that order, on all threads. A thread that waits inside a task
// takes up no other, so a task may block on one that is under way. After an exception no task is started, and
// it is thrown again once the others have ended.
void for_each_task(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace wb
