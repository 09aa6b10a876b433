#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/kmeans.hpp"
#include "geocluster/core/scaling.hpp"
#include "geocluster/plugin/input/raster_options.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"

namespace geocluster {

enum class Method : std::uint8_t { kKMeans };

struct ClassifyOptions {
  std::string input;
  std::string output;
  RasterOptions raster;

  Method method = Method::kKMeans;
  KMeansOptions kmeans;
  std::string init_centers;
  ScaleMode scale = ScaleMode::kAuto;

  std::string format;
  std::vector<std::string> creation_options;
  std::string report;
  bool overwrite = false;

  DeviceChoice device = DeviceChoice::kAuto;
  std::optional<std::size_t> threads;
  std::optional<std::size_t> memory;
  std::optional<std::size_t> gpu_memory;
};

/// Options under the heading that the help gives them.
struct OptionGroup {
  std::string title;
  OptionTable options;
};

std::vector<OptionGroup> declare_options(ClassifyOptions& options);

}  // namespace geocluster
