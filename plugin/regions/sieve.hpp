#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/plugin/input/image.hpp"
#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// Regions under the least size join a neighbour, the smaller ones first.
struct SieveRule {
  std::uint64_t least_size = 1;
  /// With an image, that neighbour is the one with the nearest mean. Otherwise, and between equally
  /// near ones, it is the one with the longest common border.
  const Image* image = nullptr;
  std::vector<double> weights{};  ///< Of each band's squared difference in stored values.
};

struct SieveCounts {
  std::uint64_t joined = 0;
  std::uint64_t islands = 0;  ///< Small regions that stay, since they have no neighbour.

  SieveCounts& operator+=(const SieveCounts& other);
};

void note_islands(std::uint64_t count, Notes& notes);

/// Rows whose small regions are gone, but for those that may go on beyond them.
struct SiftedRows {
  Runs runs;
  std::vector<std::uint8_t> pending;  ///< Whether each run is of such a region.
  SieveCounts counts;
};

/// The part of the work that needs no other strip.
SiftedRows sift(Runs strip, int map_height, const SieveRule& rule);

/// The rest: it takes strips from the top down, and sifts the rows around each seam once more.
class SeamSieve {
 public:
  SeamSieve(int map_height, const SieveRule& rule) : map_height_(map_height), rule_(rule) {}

  /// Returns the rows that are now final.
  Runs add(const SiftedRows& strip);

  const SieveCounts& counts() const { return held_.counts; }
  std::size_t held_runs() const { return held_.runs.all.size(); }

 private:
  bool has_pending(int row) const;

  int map_height_;
  const SieveRule& rule_;
  SiftedRows held_;
};

}  // namespace geocluster
