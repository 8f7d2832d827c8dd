#include "batch/run/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace wb {

void with_jobs(int jobs, const std::function<void()>& work) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, jobs);
  tbb::task_arena(jobs).execute(work);
}

void with_fewer_threads(int threads, const std::function<void()>& work) {
  if (threads >= thread_count()) return work();
  tbb::task_arena(threads).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_number() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

void for_each_task(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto take_tasks = [&] {
    // An exception that reached TBB would make the parallel loops of other tasks return unfinished.
    try {
      for (std::size_t index = next++; index < count; index = next++)
        tbb::this_task_arena::isolate([&] { task(index); });
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  tbb::task_group helpers;
  for (std::size_t threads = 1; threads < std::min<std::size_t>(thread_count(), count); ++threads)
    helpers.run(take_tasks);
  take_tasks();
  helpers.wait();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wb
