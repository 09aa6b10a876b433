#include "geocluster/plugin/jobs/segment_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr double kLargestCoarseness = 1e12;

OptionTable segment_options(SegmentOptions& options) {
  OptionValue coarseness = bind::real(options.coarseness, 0, kLargestCoarseness);
  coarseness.default_text = fmt::to_string(SegmentOptions::kUsualCoarseness);
  return {
      {.name = "coarseness",
       .placeholder = "F",
       .label = "Coarseness (times the variation between pixels)",
       .help = "How much variation a merge may add, as a multiple of that between neighbouring "
               "pixels. Larger values give larger segments.",
       .value = coarseness,
       .prominence = Prominence::kMain},
      {.name = "min-size",
       .placeholder = "PIXELS",
       .label = "Smallest segment (pixels)",
       .help = "No segment is smaller, except islands in nodata.",
       .value = bind::integer(options.min_size, 1, kLargestMinSize),
       .prominence = Prominence::kMain},
      {.name = "smooth",
       .placeholder = "SIZE",
       .label = "Smoothing window (pixels, odd)",
       .help = "First smooth the image within squares of this many pixels a side, but not across "
               "edges. Statistics are still those of the image.",
       .value = bind_window_size(options.smooth)},
      {.name = "texture",
       .placeholder = "SIZE",
       .label = "Texture window (pixels, odd)",
       .help = "Add, as further bands, each band's standard deviation within squares of this many "
               "pixels a side.",
       .value = bind_window_size(options.texture)},
      {.name = "statistics",
       .placeholder = "FILE",
       .label = "Segment statistics",
       .help = "Also write a table, such as a .csv, of each segment's size, means and deviations.",
       .value = bind::text(options.statistics, Subject::kNewTable)},
      {.name = "classes",
       .placeholder = "FILE",
       .label = "Class map",
       .help =
           "Also cluster the segments by their means, and write a class map. The options of the "
           "fit apply to this.",
       .value = bind::text(options.classes, Subject::kNewRaster),
       .modes = kClustering,
       .prominence = Prominence::kRequired},
  };
}

bool is_only_for_classes(const std::string& group, const std::string& option) {
  if (group == "Distance") return option != "scale" && option != "weights";
  return !std::ranges::contains(std::array{"Input", "Grid", "Polygons", "Output", "Resources"},
                                group);
}

}  // namespace

OptionGroups declare_options(SegmentOptions& options) {
  OptionGroups groups = declare_raster_options(
      options, {.input = {polygons_group(options.steps, {}), reference_group(options.steps)}});
  for (OptionGroup& group : groups) {
    for (Option& option : group.options) {
      if (is_only_for_classes(group.title, option.name)) {
        option = only_in(kClustering, tracked({option}, options.given_for_classes)).front();
      } else if (group.title == "Distance") {
        option.modes.emplace_back(kOnlySegments);
      }
    }
  }
  groups.insert(groups.begin(), {"Segments", segment_options(options)});
  return groups;
}

void require_consistent(const SegmentOptions& options) {
  if (options.classes.empty() && !options.given_for_classes.empty()) {
    throw UsageError(options.given_for_classes.back().flag() +
                     " is for clustering the segments; name a map for that with --classes");
  }
  if (options.texture) {
    refuse_beside(
        "--texture, whose bands a model cannot describe",
        {{"--model", !options.model.empty()}, {"--save-model", !options.save_model.empty()}});
  }
  require_consistent(static_cast<const ClassifyOptions&>(options));
}

}  // namespace geocluster
