#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstddef>

namespace geocluster {

/// Calls `task(i)` for every i below `count`, on the current arena's threads. Tasks start in order,
/// so that neighbours can share what they read.
/// A thread that waits here takes no outer task, so it never holds two tasks' buffers at once.
/// An outer failure does not cut the loop short: when it returns, every task has run.
template <typename Task>
void parallel_each(std::size_t count, const Task& task) {
  if (count == 1) return task(std::size_t{0});
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(
        std::size_t{0}, count, [&](std::size_t) { task(next++); }, tbb::simple_partitioner(),
        context);
  });
}

}  // namespace geocluster
