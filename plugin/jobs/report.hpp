#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geocluster/core/fit.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/jobs/job_outcome.hpp"
#include "geocluster/plugin/output/legend.hpp"

namespace geocluster {

struct StageSeconds {
  double read = 0;
  double fit = 0;
  double label = 0;
  double write = 0;
  double total = 0;
};

Json to_json(const StageSeconds& seconds);

/// What a job found, and how.
struct Report : JobOutcome {
  std::string device;
  int threads = 0;
  std::uint64_t seed = 0;

  Model model;
  std::string model_file;  ///< If the model was read from one, there was no fit.
  Fit fit;
  double length_unit = 1;               ///< See Measure.
  std::vector<double> variance_shares;  ///< Of the principal components.

  std::uint64_t samples = 0;
  std::uint64_t rejected = 0;
  double distance_sum = 0;  ///< To the nearest centres, squared if the method squares them.
  Legend classes;
  StageSeconds seconds;

  /// The samples that no rule holds, if the model has rules.
  std::uint64_t unclustered() const;
  /// The method's own, summed over the samples.
  double objective() const;
};

/// With the job's `own` fields after those that say what ran.
Json to_json(const Report& report, const Json& own);

}  // namespace geocluster
