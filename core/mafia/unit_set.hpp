#pragma once

#include <cstdint>
#include <vector>

namespace geocluster::mafia {

/// Positions of windows, each in another band.
using Unit = std::vector<std::uint32_t>;

/// Different units, with a bitmap for each window of the units that have it.
class UnitSet {
 public:
  explicit UnitSet(std::size_t windows) : used_words_(windows) {}

  void insert(Unit unit);
  /// Whether some unit has all of these windows. Thread-safe.
  bool covers(const Unit& unit) const { return has_holders(unit, 1); }
  /// Those that no other one covers, sorted, each with rising windows.
  std::vector<Unit> take_maximal() &&;

 private:
  bool has_holders(Unit unit, int wanted) const;

  std::vector<Unit> units_;
  std::vector<std::vector<std::uint64_t>> words_;  ///< For each 64 units, one per window.
  /// For each window, where its words are not 0. Only the rarest window's need be visited.
  std::vector<std::vector<std::uint32_t>> used_words_;
};

}  // namespace geocluster::mafia
