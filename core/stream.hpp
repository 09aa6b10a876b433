#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace geocluster {

/// Takes items from `next()` until it gives none, calls `work(item)` on the current arena's
/// threads, and gives the results to `finish`, one at a time and in order. It holds two items for
/// each thread, and `more` if `finish` takes long now and then.
template <typename Next, typename Work, typename Finish>
void stream(const Next& next, const Work& work, const Finish& finish, std::size_t more = 0) {
  using Item = std::invoke_result_t<Next>::value_type;
  using Result = std::invoke_result_t<Work, Item>;
  const auto take = [&](tbb::flow_control& control) {
    std::optional<Item> item = next();
    if (!item) control.stop();
    return item ? std::move(*item) : Item();
  };
  using enum tbb::filter_mode;
  tbb::parallel_pipeline(
      more + 2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
      tbb::make_filter<void, Item>(serial_in_order, take) &
          tbb::make_filter<Item, Result>(parallel, work) &
          tbb::make_filter<Result, void>(serial_in_order, finish));
}

/// The same for the numbers below `count`.
template <typename Work, typename Finish>
void stream_each(std::size_t count, const Work& work, const Finish& finish, std::size_t more = 0) {
  std::size_t next = 0;
  stream([&] { return next < count ? std::optional(next++) : std::nullopt; }, work, finish, more);
}

}  // namespace geocluster
