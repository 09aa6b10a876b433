#include "geocluster/core/mafia/hills.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster::mafia {
namespace {

constexpr double kMostRuns = 100;
constexpr double kLeastPerRun = 20;
/// A hill is this much denser than the background.
constexpr double kRise = 1.25;
/// Of the hills beside it. It is half where one cluster runs on between two that overlap it.
constexpr double kValleyHeight = 0.35;
constexpr double kLeastShare = 0.002;

/// One band's histogram, smoothed until noise makes no valleys.
class Landscape {
 public:
  Landscape(const Histogram& histogram, const Chance& chance)
      : histogram_(histogram), chance_(chance) {
    const std::uint32_t bins = histogram.bins().count;
    const double samples = histogram.count(histogram.all()) * chance.independence;
    const auto parts = std::min(
        bins, static_cast<std::uint32_t>(std::clamp(samples / kLeastPerRun, 10.0, kMostRuns)));
    std::vector<double> densities;
    for (std::uint32_t i = 0; i < parts; ++i) {
      runs_.push_back({i * bins / parts, (i + 1) * bins / parts});
      densities.push_back(histogram.density(runs_.back()));
    }
    // The lower quartile, raised by as much as noise lowers it.
    std::ranges::sort(densities);
    const double quartile = densities[parts / 4];
    background_ = quartile + 0.67 * std::sqrt(quartile * parts / bins / chance.independence);
    background_ = std::max(background_, 0.01 * histogram.density(histogram.all()));
  }

  std::vector<BinRun> hills() const {
    std::vector<BinRun> found;
    for (const BinRun basin : basins()) {
      const BinRun hill = raised_part(basin);
      if (chance_.rules_out(histogram_.count(hill), background_ * hill.size()) &&
          excess(hill) > kLeastShare * histogram_.count(histogram_.all())) {
        found.push_back(hill);
      }
    }
    return found;
  }

  double excess(BinRun run) const { return histogram_.count(run) - background_ * run.size(); }

 private:
  bool stands_above(BinRun peak, BinRun valley) const {
    const double high = histogram_.density(peak);
    const double low = histogram_.density(valley);
    const double variance = (high / peak.size() + low / valley.size()) / chance_.independence;
    return low - background_ < kValleyHeight * (high - background_) &&
           high - low > 3.5 * std::sqrt(variance);
  }

  /// A gap between two hills may be much narrower than a run.
  std::uint32_t lowest_bin(BinRun valley) const {
    const std::uint32_t width = std::max(1U, valley.size() / 4);
    BinRun lowest{valley.first, valley.first + width};
    for (BinRun run = lowest; run.end <= valley.end; run = {run.first + 1, run.end + 1}) {
      if (histogram_.count(run) < histogram_.count(lowest)) lowest = run;
    }
    return lowest.first + width / 2;
  }

  /// The stretches between valleys.
  std::vector<BinRun> basins() const {
    std::vector<BinRun> basins{histogram_.all()};
    BinRun peak = runs_.front();
    BinRun valley = peak;
    for (const BinRun run : runs_) {
      const bool is_new = stands_above(peak, valley) && stands_above(run, valley);
      if (is_new) {
        basins.back().end = lowest_bin(valley);
        basins.push_back({basins.back().end, histogram_.bins().count});
      }
      if (is_new || histogram_.density(run) > histogram_.density(peak)) peak = valley = run;
      if (histogram_.density(run) < histogram_.density(valley)) valley = run;
    }
    return basins;
  }

  /// The bins that together rise the most above the background, and a margin for the edges.
  BinRun raised_part(BinRun basin) const {
    const auto rise = [&](BinRun run) {
      return histogram_.count(run) - kRise * background_ * run.size();
    };
    BinRun best{basin.first, basin.first};
    for (BinRun run = best; run.end < basin.end;) {
      ++run.end;
      if (rise(run) > rise(best)) best = run;
      if (rise(run) <= 0) run.first = run.end;
    }
    const std::uint32_t margin = best.size() > 0 ? histogram_.bins().count / 500 : 0;
    return {best.first - std::min(margin, best.first - basin.first),
            std::min(best.end + margin, basin.end)};
  }

  const Histogram& histogram_;
  const Chance& chance_;
  std::vector<BinRun> runs_;
  double background_ = 0;  ///< Samples in a bin.
};

bool is_uneven(const Histogram& histogram, const std::vector<BinRun>& hills, const Chance& chance) {
  const BinRun bulk = histogram.bulk();
  const auto is_above = [&](BinRun run, double factor) {
    return chance.rules_out(histogram.count(run), factor * histogram.density(bulk) * run.size());
  };
  for (const std::uint32_t width : {divide_up(bulk.size(), 10), divide_up(bulk.size(), 3)}) {
    for (std::uint32_t first = bulk.first; first + width <= bulk.end; first += width / 4 + 1) {
      if (is_above({first, first + width}, 1.1)) return true;
    }
  }
  // Stretched levels leave gaps, so a few bins of noise may hold one level more than their share.
  return std::ranges::any_of(hills,
                             [&](BinRun hill) { return is_above(hill, 1.1 + 1.3 / hill.size()); });
}

/// As the one hill of a bell-shaped band does, which would only lengthen every rule.
bool holds_nearly_all(const Histogram& histogram, BinRun hill) {
  return histogram.count(hill) > 0.9 * histogram.count(histogram.all()) &&
         2 * hill.size() > histogram.bulk().size();
}

}  // namespace

Hills find_hills(const std::vector<Histogram>& histograms, const Chance& chance) {
  Hills found;
  for (std::uint32_t band = 0; band < histograms.size(); ++band) {
    const Histogram& histogram = histograms[band];
    if (histogram.bins().count == 0) continue;
    const Landscape landscape(histogram, chance);
    const std::vector<BinRun> hills = landscape.hills();
    if (!is_uneven(histogram, hills, chance)) continue;
    found.uneven_bands.push_back(band);
    for (const BinRun hill : hills) {
      if (holds_nearly_all(histogram, hill)) {
        found.has_broad_hill = true;
      } else {
        found.windows.push_back({histogram.range(hill), landscape.excess(hill)});
      }
    }
  }
  return found;
}

}  // namespace geocluster::mafia
