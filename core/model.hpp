#pragma once

#include <cstdint>
#include <vector>

#include "geocluster/core/centers.hpp"
#include "geocluster/core/scaling.hpp"

namespace geocluster {

/// Classes count from 1. 0 is nodata.
using ClassId = std::uint16_t;

/// All that labelling needs.
struct Model {
  std::vector<BandUnits> units;
  Scaling scaling;
  Centers centers;                 ///< In fit order, which settles ties.
  std::vector<ClassId> class_ids;  ///< Of each centre.

  /// Numbers the classes from dark to bright: by the sum of their centres in input units.
  Model(std::vector<BandUnits> band_units, Scaling band_scaling, Centers fitted);

  std::vector<double> center_in_input_units(std::size_t cluster) const;
};

}  // namespace geocluster
