#pragma once

#include <optional>
#include <string>

#include "geocluster/plugin/jobs/classify_options.hpp"

namespace geocluster {

/// The options of clustering apply to `classes`.
/// The mode in which segments are not clustered.
inline constexpr const char* kOnlySegments = "segments";

struct SegmentOptions : ClassifyOptions {
  std::size_t min_size = 20;
  std::optional<double> coarseness;
  std::optional<std::size_t> smooth;
  std::optional<std::size_t> texture;
  std::string statistics;
  std::string classes;

  OptionTable given_for_classes;  ///< Options that mean nothing without them.

  static constexpr double kUsualCoarseness = 12;
};

OptionGroups declare_options(SegmentOptions& options);

/// Throws UsageError if one option would be ignored because of another.
void require_consistent(const SegmentOptions& options);

}  // namespace geocluster
