#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/sample_store.hpp"

namespace geocluster::mafia {

/// The bins from `first` up to `end`.
struct BinRun {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - first; }
};

/// How one band's values are binned. Where they come in levels, as whole numbers do, each bin has
/// the same number of levels, or else noise would look like a comb.
class Binning {
 public:
  Binning() = default;
  /// Makes about `wanted` bins, or none if the band is constant. `drawn` are random samples.
  Binning(const SampleView& drawn, std::uint32_t band, const BandStatistics& all,
          std::uint32_t wanted, bool skips_outliers);

  const Bins& bins() const { return bins_; }
  /// With its edges rounded to few digits.
  Range range(BinRun run) const { return {band_, edge(run.first), edge(run.end)}; }

 private:
  double edge(std::uint32_t bin) const;

  std::uint32_t band_ = 0;
  double least_ = 0;
  double most_ = 0;
  Bins bins_;
  int digit_ = 0;  ///< Edges are multiples of this power of ten.
};

class Histogram : public Binning {
 public:
  Histogram(const Binning& binning, Counts counts);

  BinRun all() const { return {0, bins().count}; }
  double count(BinRun run) const {
    return static_cast<double>(below_[run.end] - below_[run.first]);
  }
  double density(BinRun run) const { return count(run) / run.size(); }
  /// The count if the band were uniform.
  double expected(BinRun run) const { return density(all()) * run.size(); }
  /// All but the thin tails.
  BinRun bulk() const;

 private:
  std::vector<std::uint64_t> below_;  ///< Each bin, and the end.
};

/// One for each band, in one pass.
std::vector<Histogram> measure_histograms(SampleStore& store, const std::vector<Binning>& binnings,
                                          const Progress& progress = {});

/// Tells a real excess of samples from one that noise would show somewhere.
struct Chance {
  std::size_t bands = 1;
  double independence = 1;  ///< The share of the samples that are not repeats.

  bool rules_out(double count, double expected) const;
};

}  // namespace geocluster::mafia
