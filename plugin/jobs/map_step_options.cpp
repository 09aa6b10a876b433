#include "geocluster/plugin/jobs/map_step_options.hpp"

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kLargestWindow = 31;

}  // namespace

std::vector<NamedOutput> MapStepOptions::outputs() const {
  return {{"--polygons", polygons}, {"--save-recode", accuracy.save_recode, {".csv"}}};
}

OptionValue bind_window_size(std::optional<std::size_t>& target) {
  OptionValue value = bind::integer(target, 3, kLargestWindow);
  value.set = [&target, set = value.set](std::string_view text) {
    set(text);
    if (target.value_or(0) % 2 == 0) throw UsageError("expected an odd number");
  };
  return value;
}

Option recode_option(MapStepOptions& options) {
  return {.name = "recode",
          .placeholder = "FILE.csv",
          .label = "Recoding table",
          .help =
              "First renumber, merge and name the classes by this table, whose columns are "
              "from, to, and perhaps name and color.",
          .value = bind::text(options.recode, Subject::kFile)};
}

OptionGroup cleaning_group(MapStepOptions& options) {
  return {"Cleaning",
          {recode_option(options),
           {.name = "majority",
            .placeholder = "SIZE",
            .label = "Majority filter (pixels a side, odd)",
            .help = "Then give each pixel the commonest class in a square of this many pixels a "
                    "side, such as 3.",
            .value = bind_window_size(options.majority)},
           {.name = "min-size",
            .aliases = {"-st", "--size-threshold"},
            .placeholder = "PIXELS",
            .label = "Smallest region (pixels)",
            .help = "Then join each smaller region to a neighbour: the one most like it in the "
                    "image, or with no image, the one with the longest common border.",
            .value = bind::integer(options.min_size, 1, kLargestMinSize)}}};
}

OptionGroup polygons_group(MapStepOptions& options, const OptionTable& more) {
  return {
      "Polygons",
      OptionTable{{.name = "polygons",
                   .placeholder = "FILE",
                   .label = "Polygons",
                   .help = "Also write the regions as polygons, such as to a .gpkg or .shp.",
                   .value = bind::text(options.polygons, Subject::kNewVector),
                   .prominence = Prominence::kMain}} +
          tracked(more + declare_options(options.polygon) + declare_options(options.polygon_layer),
                  options.given_for_polygons)};
}

OptionGroup reference_group(MapStepOptions& options) {
  return {
      "Accuracy",
      OptionTable{{.name = "reference",
                   .placeholder = "FILE",
                   .label = "Reference to score against",
                   .help = "Score the classes against this raster, or these polygons or points.",
                   .value = bind::text(options.accuracy.reference, Subject::kLayer)}} +
          tracked(declare_options(options.accuracy), options.given_for_reference)};
}

void require_consistent(const MapStepOptions& options) {
  if (options.polygons.empty() && !options.given_for_polygons.empty()) {
    throw UsageError(options.given_for_polygons.back().flag() + " needs --polygons");
  }
  if (options.accuracy.reference.empty() && !options.given_for_reference.empty()) {
    throw UsageError(options.given_for_reference.back().flag() + " needs --reference");
  }
}

}  // namespace geocluster
