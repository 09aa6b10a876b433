#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace geocluster::mafia {

/// Positions of windows, each in another band.
using Unit = std::vector<std::uint32_t>;

/// Different units, with a bitmap for each window of the units that have it.
class UnitSet {
 public:
  explicit UnitSet(std::size_t windows) : windows_(windows) {}

  void insert(Unit unit);
  /// Whether some unit has all of these windows.
  bool covers(std::span<const std::uint32_t> windows) const { return holders(windows, 1) == 1; }
  /// Those that no other one covers, sorted, each with rising windows.
  std::vector<Unit> take_maximal() &&;

 private:
  /// Stops counting once there are `enough`.
  int holders(std::span<const std::uint32_t> windows, int enough) const;

  std::size_t windows_;
  std::vector<Unit> units_;
  std::vector<std::vector<std::uint64_t>> words_;  ///< For each 64 units, one per window.
};

}  // namespace geocluster::mafia
