#pragma once

// A map is worked on in strips of whole rows. Their heights follow from its pixels alone, so they
// are the same for any file layout, memory budget or number of threads.

#include <deque>
#include <optional>
#include <utility>

#include "geocluster/core/progress.hpp"
#include "geocluster/core/stream.hpp"
#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// A strip ends with the row that reaches either limit.
struct StripLimits {
  /// With fewer runs if each is to be measured in many `bands`.
  explicit StripLimits(std::size_t bands = 0);

  /// The most that work on a strip takes.
  static std::size_t bytes_per_run(std::size_t bands);
  std::size_t bytes(Size map, std::size_t bands) const;

  std::size_t runs;
  std::size_t pixels = std::size_t{1} << 21;
};

/// The `rows` that lie within the map. Throws Error if a value is not a whole number.
Runs read_runs(const Image& map, int top, int rows);

class StripCutter {
 public:
  StripCutter(const Image& map, StripLimits limits) : map_(map), limits_(limits) {}

  std::optional<Window> next();

 private:
  void count_ahead(int row);

  const Image& map_;
  StripLimits limits_;
  int top_ = 0;
  std::deque<std::size_t> runs_ahead_;  ///< In each of the next rows.
};

/// Calls `work(strip)` in parallel, and `finish(result)` from the top down.
template <typename Work, typename Finish>
void for_each_strip(const Image& map, StripLimits limits, const Work& work, const Finish& finish,
                    const Progress& progress) {
  StripCutter cutter(map, limits);
  stream([&] { return cutter.next(); },
         [&](const Window& strip) { return std::pair(strip.y + strip.size.height, work(strip)); },
         [&](auto&& done) {
           finish(std::move(done.second));
           progress.report(1.0 * done.first / map.layout().size().height);
         });
}

}  // namespace geocluster
