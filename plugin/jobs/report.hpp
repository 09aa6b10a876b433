#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "geocluster/core/kmeans.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/output/legend.hpp"

namespace geocluster {

struct StageSeconds {
  double read = 0;
  double fit = 0;
  double label = 0;
  double write = 0;
  double total = 0;
};

/// What a classification found, and how.
struct Report {
  RasterLayout input;
  std::string device;
  int threads = 0;
  KMeansPlan plan;
  KMeansFit fit;
  bool standardized = false;
  std::uint64_t samples = 0;
  double objective = 0;
  Legend classes;
  Notes notes;
  StageSeconds seconds;
};

/// Writes JSON to `file`. Messages call it `name`.
void write_report(const Report& report, const std::filesystem::path& file, const std::string& name);

}  // namespace geocluster
