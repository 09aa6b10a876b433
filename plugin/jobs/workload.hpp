#pragma once

#include <cstddef>

#include "geocluster/core/fit_plan.hpp"
#include "geocluster/core/mafia/limits.hpp"
#include "geocluster/core/model.hpp"
#include "geocluster/plugin/input/reading_memory.hpp"

namespace geocluster {

struct ClassifyOptions;
struct JobOptions;

/// The size of a job apart from its raster: what its memory and its device are planned by.
struct Workload {
  std::size_t clusters = 0;  ///< The most centres at any time.
  std::size_t classes = 0;
  std::size_t largest_id = 0;
  std::size_t passes = 1;  ///< Over every pixel, likely.
  std::size_t drawn = 0;   ///< Samples for the fit; 0 if there is no fit.
  std::size_t restarts = 0;
  std::size_t restart_samples = 0;
  std::size_t candidates = 0;  ///< For k.
  bool squares = false;        ///< Tallies keep them.
  std::size_t projected = 0;   ///< Float32 features, if the samples are projected.
  std::size_t covariances = 0;
  bool writes_map = true;
  bool refines = false;        ///< Labelling measures each sample's distance.
  std::size_t measures = 0;    ///< Float32 rasters to write.
  std::size_t flag_bytes = 0;  ///< Of each pixel's memberships, if they are written.

  std::size_t points = 0;       ///< That a pairwise method is given.
  std::size_t table_bytes = 0;  ///< The most that affinity propagation or MAFIA could need.
  mafia::MemoryNeeds mafia;
  double pair_work = 0;  ///< Likely multiply-adds in comparing pairs.

  MemoryNeed regions;                 ///< For the work on a map's regions.
  MemoryNeed image_cache;             ///< Which that work can do without, by decoding more often.
  std::size_t whole_image_bytes = 0;  ///< A cache to have instead, if there is room.
};

/// Of the fit alone.
Workload workload_of(const JobOptions& options, const FitPlan& plan, std::size_t bands);
Workload workload_of(const ClassifyOptions& options, const LabelRule& rule, const FitPlan& plan,
                     std::size_t bands);
/// Of labelling with a saved model.
Workload workload_of(const ClassifyOptions& options, const Model& model);

}  // namespace geocluster
