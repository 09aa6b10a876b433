#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "geocluster/core/fit.hpp"
#include "geocluster/plugin/input/raster_layout.hpp"
#include "geocluster/plugin/input/validity.hpp"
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
  std::vector<std::string> inputs;
  RasterLayout input;
  std::string device;
  int threads = 0;
  std::uint64_t seed = 0;

  Model model;
  std::string model_file;  ///< If the model was read from one, there was no fit.
  Fit fit;
  double length_unit = 1;               ///< See FitData.
  std::vector<double> variance_shares;  ///< Of the principal components.

  std::uint64_t samples = 0;
  DroppedPixels dropped;
  std::uint64_t rejected = 0;
  double objective = 0;
  Legend classes;
  Notes notes;
  StageSeconds seconds;
};

/// Writes JSON to `file`. Messages call it `name`.
void write_report(const Report& report, const std::filesystem::path& file, const std::string& name);

}  // namespace geocluster
