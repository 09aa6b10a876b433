#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/mafia/rule.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {

struct PlantedShape {
  std::size_t samples = 0;
  std::size_t bands = 0;
  std::size_t box_bands = 0;
  std::size_t boxes = 3;
  double noise = 0.1;
  SampleType type = SampleType::kFloat32;
  std::uint64_t seed = 0;
};

/// Samples that are uniform in 0 to 100, but for boxes 10 wide, at random places in random bands.
struct Planted {
  explicit Planted(const PlantedShape& shape);

  Table rows() const;

  struct Recovered {
    std::size_t boxes = 0;  ///< That have a cluster in exactly their bands.
    double members = 0;     ///< The share of all boxes' samples that have those clusters' labels.
  };
  Recovered recovered(std::span<const mafia::Rule> rules, std::span<const Label> labels) const;

  std::vector<mafia::Box> boxes;
  std::vector<Label> owners;  ///< Each sample's box, or boxes.size().
  SampleBuffer samples;
};

}  // namespace geocluster::test
