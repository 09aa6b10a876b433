#pragma once

#include <cstddef>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/regions/class_map.hpp"
#include "geocluster/plugin/regions/recode_table.hpp"
#include "geocluster/plugin/regions/sieve.hpp"

namespace geocluster {

/// The steps, in their order. By default each changes nothing.
struct Cleaning {
  RecodeTable recode;
  int majority_size = 1;
  SieveRule sieve;
  std::size_t seam_bytes = SIZE_MAX;  ///< For the rows that the sieve holds back.
};

struct CleanedMap {
  MapLegend legend;
  SieveCounts sieve;
};

/// Writes a cleaned copy of `map`, whose pixels are `pixels`, in one pass.
CleanedMap clean_map(const ClassMap& map, const Image& pixels, Cleaning cleaning,
                     const RasterTarget& target, Notes& notes, const Progress& progress);

}  // namespace geocluster
