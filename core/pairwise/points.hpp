#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "geocluster/core/pairwise/pair_engine.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/core/samples.hpp"

namespace geocluster {

/// The user's own dissimilarities, row after row: from a member, to its medoid or exemplar.
struct DistanceTable {
  std::uint32_t size = 0;
  std::vector<float> values;  ///< Finite and not negative; 0 on the diagonal.
  /// What stands for a pair that has none. It is far above all others.
  float unreachable = std::numeric_limits<float>::infinity();
};

/// How samples are compared in pairs.
struct Measure {
  Form form = Form::kLength;
  std::vector<double> weights{};    ///< Of each band's squared difference.
  std::vector<bool> categorical{};  ///< For kAbsolute: bands that differ by 1 or not at all.
  std::shared_ptr<const DistanceTable> table{};
  double length_unit = 1;  ///< A length of 1, in the units of the options.
};

/// The distinct ones among some samples, as float32.
class Points {
 public:
  struct Entry {
    std::uint32_t sample;   ///< The position of one that lies here.
    std::uint32_t repeats;  ///< How many do.
    std::uint32_t weight;   ///< Theirs together.
  };

  /// In the order of the samples. Of equal ones, the first of the highest `priority` stands for
  /// all. Throws Error if one lies so far out that the rest cannot be told apart.
  Points(const SampleView& samples, const Measure& measure, std::span<const double> priority = {});

  static std::size_t bytes_needed(std::size_t samples, std::size_t bands);

  PointIndex size() const { return static_cast<PointIndex>(entries_.size()); }
  const Entry& operator[](PointIndex point) const { return entries_[point]; }
  std::uint64_t total_weight() const;
  /// 0, 1, ...
  std::vector<PointIndex> indices() const;

  /// A dissimilarity of 1, in the units of the options.
  double unit() const { return unit_; }
  /// No dissimilarity is above it.
  float largest() const { return largest_; }
  /// Null unless they are compared by one.
  const DistanceTable* lookup() const { return lookup_.get(); }
  float between(PointIndex from, PointIndex to) const { return dissimilarity(table(), from, to); }

  PointTable table() const;
  PointTable table_in(PairEngine& engine) const;
  /// The last of `points` fills the last tile.
  std::vector<float> panel_of(std::span<const PointIndex> points) const;

  /// Some of them in that order, with these `draws` as repeats and weights, if any are given.
  Points select(std::span<const PointIndex> points,
                std::span<const std::uint32_t> draws = {}) const;

 private:
  Points() = default;
  void merge_equal_points(std::span<const double> priority);

  Form form_ = Form::kLength;
  std::size_t bands_ = 0;
  std::size_t stride_ = 0;
  std::vector<float> rows_;
  std::vector<Entry> entries_;
  std::vector<float> caps_;
  std::shared_ptr<const DistanceTable> lookup_;
  double unit_ = 1;
  float largest_ = 0;
};

/// The uses of a seed, each with draws of its own.
enum class Stream : std::uint8_t {
  kNoise = 1,
  kSampling,
  kQuantile,
  kRestarts,
  kSeeding,
  kVisiting
};

inline Random stream_of(std::uint64_t seed, Stream stream) {
  return Random(seed).fork(static_cast<std::uint64_t>(stream));
}

/// What stands for a set of points.
struct PointSample {
  std::vector<PointIndex> chosen;  ///< In rising order.
  std::vector<std::uint32_t> draws;
};

/// Makes `count` draws in proportion to each point's `share`.
PointSample draw_points(const Points& points, std::size_t count, Random random,
                        std::uint32_t Points::Entry::* share = &Points::Entry::weight);

}  // namespace geocluster
