#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/plugin/accuracy/accuracy_options.hpp"
#include "geocluster/plugin/jobs/command_options.hpp"
#include "geocluster/plugin/jobs/job_outputs.hpp"
#include "geocluster/plugin/regions/polygon_options.hpp"

namespace geocluster {

inline constexpr std::size_t kLargestMinSize = 1'000'000;

/// What is to be done with a map once it exists.
struct MapStepOptions {
  std::string recode;
  std::optional<std::size_t> majority;
  std::optional<std::size_t> min_size;

  std::string polygons;
  PolygonOptions polygon;
  std::string polygon_format;
  std::vector<std::string> polygon_creation_options;
  LayerOptions polygon_layer;

  AccuracyOptions accuracy;

  /// The flag of one option that means nothing without polygons, or without a reference.
  OptionTable given_for_polygons;
  OptionTable given_for_reference;

  bool cleans() const { return !recode.empty() || majority || min_size; }
  std::vector<NamedOutput> outputs() const;
};

Option recode_option(MapStepOptions& options);
OptionGroup cleaning_group(MapStepOptions& options);
/// For commands whose own output is a raster. `more` apply to the polygons too.
OptionGroup polygons_group(MapStepOptions& options, const OptionTable& more);
OptionGroup reference_group(MapStepOptions& options);

/// Throws UsageError if an option would be ignored.
void require_consistent(const MapStepOptions& options);

/// For the side of a square around a pixel.
OptionValue bind_window_size(std::optional<std::size_t>& target);

}  // namespace geocluster
