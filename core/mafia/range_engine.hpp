#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "geocluster/core/mafia/range_table.hpp"

namespace geocluster {

class ResidentBlock;

/// A block of samples, wherever it lives.
struct PlacedSamples {
  SampleView host;  ///< May lack its data if they are `resident`.
  const ResidentBlock* resident = nullptr;
};

namespace mafia {

/// Many threads add to them at once.
using Counts = std::span<std::atomic<std::uint64_t>>;

/// About the most that the search asks of one call, which gathers its own before it adds them.
inline constexpr std::size_t kCountsAtOnce = std::size_t{1} << 17;

inline void add_counts(std::span<const std::uint32_t> more, Counts total) {
  for (std::size_t i = 0; i < more.size(); ++i) {
    if (more[i] > 0) total[i].fetch_add(more[i], std::memory_order_relaxed);
  }
}

/// A device's kernels for MAFIA. They are thread-safe, and keep nothing: a bitmap is made again
/// where it is needed, in the cache. They ignore weights.
class RangeEngine {
 public:
  virtual ~RangeEngine() = default;

  /// `counts` has an equal stretch for each band, long enough for its `bins`.
  virtual void add_histograms(const PlacedSamples& samples, std::span<const Bins> bins,
                              Counts counts) = 0;

  /// Counts the samples in each head, which is not empty, at its first member; those in both it and
  /// a member of its tail, at that member; and those in a whole group, after all the members.
  virtual void count(const PlacedSamples& samples, const RangeTable& table, Counts counts) = 0;

  /// Gives each sample the label of the first group whose head holds it, of which there is one.
  virtual void label(const PlacedSamples& samples, const RangeTable& table,
                     std::span<Label> labels) = 0;
};

}  // namespace mafia
}  // namespace geocluster
