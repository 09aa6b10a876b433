#include "geocluster/core/signatures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <numeric>
#include <span>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/moments_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

using Positions = std::span<const std::uint32_t>;

/// Calls `visit(cluster, samples, positions)` for the members of each cluster in each block.
template <typename Visit>
void for_each_group(const LabeledSource& source, const Progress& progress, const Visit& visit) {
  // The samples of a piece stay in the cache while its clusters gather them.
  constexpr std::size_t kPiece = std::size_t{1} << 16;
  parallel_each(source.blocks, [&](std::size_t index) {
    progress.report(static_cast<double>(index) / static_cast<double>(source.blocks));
    const LabeledBlock block = source.read(index);
    for (std::size_t first = 0; first < block.labels.size(); first += kPiece) {
      const SampleView samples = block.samples.view().slice(first, kPiece);
      const auto labels = std::span(block.labels).subspan(first, samples.count);
      std::vector<std::uint32_t> starts(source.clusters + 1);
      for (const Label label : labels) ++starts[label];
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      std::vector<std::uint32_t> positions(labels.size());
      for (std::uint32_t i = starts.back(); i-- > 0;) positions[--starts[labels[i]]] = i;
      for (std::size_t j = 0; j < source.clusters; ++j) {
        const std::size_t count = starts[j + 1] - starts[j];
        if (count > 0) visit(j, samples, Positions(positions).subspan(starts[j], count));
      }
    }
  });
}

/// One cluster's sums, of values that are rescaled to integers. All methods but the last are
/// thread-safe.
class Moments {
 public:
  void start(std::size_t bands, bool with_products) {
    least_.assign(bands, std::numeric_limits<double>::infinity());
    most_.assign(bands, -std::numeric_limits<double>::infinity());
    origin_.assign(bands, 0);
    factors_.assign(bands, 1);
    sums_.resize(bands);
    products_.resize(with_products ? bands * (bands + 1) / 2 : 0);
  }

  /// Fits the rescaling to the members so far. It must have seen them all before add().
  void stretch_to(const SampleView& samples, Positions members) {
    for (std::size_t b = 0; b < samples.bands; ++b) {
      const auto [least, most] = with_type(samples.type, [&]<typename T>() {
        const T* values = samples.band<T>(b);
        T low = values[members.front()];
        T high = low;
        for (const std::uint32_t i : members) {
          low = std::min(low, values[i]);
          high = std::max(high, values[i]);
        }
        return std::pair<double, double>(low, high);
      });
      const std::scoped_lock lock(mutex_);
      least_[b] = std::min(least_[b], least);
      most_[b] = std::max(most_[b], most);
      origin_[b] = (least_[b] + most_[b]) / 2;
      const double range = std::max(most_[b] - least_[b], 0x1p-400);
      factors_[b] = std::ldexp(1.0, cpu::kMomentBits - 1 - std::ilogb(range));
    }
  }

  void add(const SampleView& samples, Positions members) {
    std::vector<__int128_t> sums(sums_.size());
    std::vector<__int128_t> products(products_.size());
    cpu::add_moments(samples, members, {origin_, factors_}, sums, products);
    const std::scoped_lock lock(mutex_);
    count_ += members.size();
    std::ranges::transform(sums_, sums, sums_.begin(), std::plus());
    std::ranges::transform(products_, products, products_.begin(), std::plus());
  }

  Signature signature(const std::vector<BandUnits>& units) const {
    const std::size_t bands = units.size();
    Signature signature{count_, std::vector<double>(bands),
                        Matrix(products_.empty() ? 0 : bands, std::vector<double>(bands))};
    const auto n = static_cast<double>(count_);
    for (std::size_t b = 0; b < bands && count_ > 0; ++b) {
      signature.mean[b] =
          units[b].to_input(origin_[b] + static_cast<double>(sums_[b]) / n / factors_[b]);
    }
    auto product = products_.begin();
    for (std::size_t a = 0; a < signature.covariance.size() && count_ > 1; ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        const auto scatter = static_cast<double>(*product++ * count_ - sums_[a] * sums_[b]);
        signature.covariance[a][b] = signature.covariance[b][a] = scatter / (n * (n - 1)) *
                                                                  (units[a].scale / factors_[a]) *
                                                                  (units[b].scale / factors_[b]);
      }
    }
    return signature;
  }

 private:
  std::mutex mutex_;
  std::vector<double> least_;
  std::vector<double> most_;
  std::vector<double> origin_;
  std::vector<double> factors_;
  std::uint64_t count_ = 0;
  std::vector<__int128_t> sums_;
  std::vector<__int128_t> products_;
};

}  // namespace

std::vector<Signature> measure_signatures(const LabeledSource& source, bool with_covariances,
                                          const Progress& progress) {
  std::vector<Moments> clusters(source.clusters);
  for (Moments& moments : clusters) moments.start(source.units.size(), with_covariances);
  const bool integers = holds_integers(source.type);
  if (!integers) {
    for_each_group(source, progress.part(0, 0.5),
                   [&](std::size_t j, const SampleView& samples, Positions members) {
                     clusters[j].stretch_to(samples, members);
                   });
  }
  for_each_group(source, progress.part(integers ? 0 : 0.5, 1),
                 [&](std::size_t j, const SampleView& samples, Positions members) {
                   clusters[j].add(samples, members);
                 });

  std::vector<Signature> signatures(clusters.size());
  std::ranges::transform(clusters, signatures.begin(),
                         [&](const Moments& moments) { return moments.signature(source.units); });
  return signatures;
}

Signature measure_signature(const SampleView& samples, const std::vector<BandUnits>& units) {
  constexpr std::size_t kBlock = 32 * kSamplePadding;
  const auto read = [&](std::size_t block) {
    const SampleView part = samples.slice(block * kBlock, kBlock);
    return LabeledBlock{{}, std::vector<Label>(part.count), SampleBuffer(part)};
  };
  return measure_signatures({samples.type, units, 1, divide_up(samples.count, kBlock), read}, true)
      .front();
}

}  // namespace geocluster
