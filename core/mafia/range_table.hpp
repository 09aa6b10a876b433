#pragma once

// What MAFIA's kernels are given.

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/host_device.hpp"
#include "geocluster/core/mafia/rule.hpp"

namespace geocluster::mafia {

/// Kernels hold this many samples of a bitmap at once.
inline constexpr std::size_t kTileSamples = 16384;
inline constexpr std::uint32_t kMaxBins = 8192;

/// The equal bins of one band's histogram.
struct Bins {
  double origin = 0;
  double per_unit = 0;
  std::uint32_t count = 0;

  GEOCLUSTER_HOST_DEVICE double position(double value) const { return (value - origin) * per_unit; }
  /// `count` if it lies in none.
  GEOCLUSTER_HOST_DEVICE std::int32_t of(double value) const {
    const double own = position(value);
    return static_cast<std::int32_t>(own < 0 ? count : lesser<double>(own, count));
  }
};

/// A Range with both ends included, which the samples' own type holds exactly.
struct Bounds {
  Bounds(const Range& range, SampleType type);

  std::uint32_t band;
  double least = 1;
  double most = 0;
};

/// Ranges that all hold, and others to try with them. Both are stretches of RangeTable::members.
struct Group {
  std::uint32_t head;
  std::uint32_t tail;
  std::uint32_t end;
  Label label;
};

/// A kernel makes a bitmap of the samples in each range, and intersects those as the groups say.
struct RangeTable {
  std::vector<Bounds> ranges;
  std::vector<Group> groups{};
  std::vector<std::uint32_t> members{};  ///< Positions in `ranges`.

  void add(std::span<const std::uint32_t> head, std::span<const std::uint32_t> tail,
           Label label = 0);
  std::span<const std::uint32_t> head(const Group& group) const {
    return std::span(members).subspan(group.head, group.tail - group.head);
  }

  std::span<const std::uint32_t> tail(const Group& group) const {
    return std::span(members).subspan(group.tail, group.end - group.tail);
  }

  /// See RangeEngine::count().
  std::size_t count_size() const { return members.size() + groups.size(); }
};

/// Labels a sample with the position of the first rule that holds it, or else with rules.size().
RangeTable label_table(std::span<const Rule> rules, SampleType type);

}  // namespace geocluster::mafia
