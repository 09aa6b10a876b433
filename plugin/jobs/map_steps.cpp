#include "geocluster/plugin/jobs/map_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/accuracy/assessment.hpp"
#include "geocluster/plugin/html/portrait.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"
#include "geocluster/plugin/regions/class_tally.hpp"
#include "geocluster/plugin/regions/cleaning.hpp"
#include "geocluster/plugin/regions/region_layers.hpp"
#include "geocluster/plugin/regions/strips.hpp"

namespace geocluster {
namespace {

// The features on their way to OGR, and a driver's own cache.
constexpr std::size_t kLayerBytes = 12 * kMebibyte;

Json to_json(MapValue value, const MapClass& entry) {
  return {{"id", value},
          {"name", entry.name},
          {"color", entry.color ? Json(to_hex(*entry.color)) : Json()},
          {"count", entry.count},
          {"area_m2", or_null(entry.area)}};
}

bool asks_for_bands(const Attributes& attributes) {
  return attributes.contains(Attribute::kMeans) || attributes.contains(Attribute::kDeviations);
}

/// A cache for one step. Another thread may run the next, and would not reuse what this one freed.
std::unique_ptr<Image> open_image(const Imagery* imagery) {
  if (imagery == nullptr) return nullptr;
  return_freed_memory();
  return std::make_unique<CachedImage>(imagery->samples, imagery->layout, imagery->cache_bytes);
}

}  // namespace

MapSteps::MapSteps(const CommandOptions& command, const MapStepOptions& options,
                   const MapGrid& grid, const std::vector<std::string>& open_options,
                   JobOutcome& outcome)
    : command_(command), options_(options), size_(grid.size()), outcome_(outcome) {
  require_consistent(options);
  if (!options.polygons.empty()) {
    polygon_format_.emplace(options.polygon_format, options.polygons,
                            options.polygon_creation_options,
                            options.polygon_layer.creation_options);
    polygon_format_->require_no_other_layers();
  }
  if (!options.recode.empty()) recode_ = read_recode_table(options.recode);
  if (!options.accuracy.reference.empty()) {
    AccuracyOptions own = options.accuracy;
    own.open_options = open_options;
    reference_ = open_reference(own, grid, command.memory_budget() / 2, outcome.notes);
  }
}

std::set<std::filesystem::path> MapSteps::with_files(std::set<std::filesystem::path> files) const {
  files.insert(options_.recode);
  if (reference_) files.insert(reference_->files.begin(), reference_->files.end());
  return files;
}

bool MapSteps::has_work() const {
  return options_.cleans() || polygon_format_ || reference_ || command_.reports_in_html();
}

bool MapSteps::wants_image() const {
  const std::optional<Attributes>& attributes = options_.polygon.attributes;
  return options_.min_size || command_.reports_in_html() ||
         (polygon_format_ && (!attributes || asks_for_bands(*attributes)));
}

MemoryNeed MapSteps::need(std::size_t bands, std::size_t value_bytes) const {
  if (!has_work()) return {};
  const std::size_t measured = wants_image() ? bands : 0;
  const StripLimits limits(measured);
  const std::size_t strip = limits.bytes(size_, measured);
  const auto rows = static_cast<std::size_t>(std::min(size_.height, TiledRaster::kTile.height));
  const std::size_t painted =
      std::min(limits.pixels, size_.pixels()) + rows * static_cast<std::size_t>(size_.width);
  // One step ends before the next begins.
  const MemoryNeed need{std::max({options_.cleans() ? painted * value_bytes + strip / 4 : 0,
                                  polygon_format_ ? kLayerBytes : 0,
                                  command_.reports_in_html() ? portrait_bytes(bands) : 0}),
                        strip};
  return reference_ ? need + reference_->need() : need;
}

ClassMap MapSteps::clean(const ClassMap& map, const RasterTarget& target, const Imagery* imagery,
                         const Progress& progress) {
  const std::unique_ptr<Image> image = open_image(imagery);
  Cleaning cleaning{std::exchange(recode_, {}),
                    static_cast<int>(options_.majority.value_or(1)),
                    {options_.min_size.value_or(1), image.get()},
                    command_.memory_budget() / 2};
  for (std::size_t b = 0; image && b < imagery->factors.size(); ++b) {
    const double factor = imagery->factors[b] * imagery->layout.bands[b].units.scale;
    cleaning.sieve.weights.push_back(factor * factor);
  }
  CleanedMap cleaned = clean_map(map, MapPixels(map.layout).image(), std::move(cleaning), target,
                                 outcome_.notes, progress);
  const auto [joined, islands] = cleaned.sieve;
  if (options_.min_size) {
    findings_["sieve"] = {{"min_size", *options_.min_size},
                          {"by", image ? "spectrum" : "border"},
                          {"joined", joined},
                          {"islands", islands}};
  }
  note_islands(islands, outcome_.notes);
  return reopen_map(target, std::move(cleaned.legend));
}

void MapSteps::polygonize(const RegionSource& source, const JobOutputs& outputs,
                          const Progress& progress) {
  if (!polygon_format_) return;
  const LayerTarget target{*polygon_format_, outputs[options_.polygons],
                           options_.polygon_layer.name};
  findings_["polygons"] =
      write_polygons(source, options_.polygon, target, outcome_.notes, progress);
}

void MapSteps::assess(const ClassMap& map, const Image& pixels, const JobOutputs& outputs,
                      const Progress& progress) {
  if (map.legend.classes.empty()) {
    throw Error(
        fmt::format("{} has no classes to score: it holds segments, over {} values, or none",
                    map.layout.name, kMaxListedClasses));
  }
  const AccuracyOptions& options = options_.accuracy;
  const Matching usual = options_.recode.empty() ? Matching::kMajority : Matching::kSame;
  recode_.settle_nodata(map.format.nodata);
  const CrossTable table = cross_tabulate(pixels, *reference_, progress);
  const Assessment assessment(table, *reference_, map.legend, recode_,
                              options.matching.value_or(usual));
  assessment.add_notes(outcome_.notes);
  outcome_.summary = assessment.to_text();
  findings_["accuracy"] = assessment.to_json();
  if (const std::string& name = options.save_recode; !name.empty()) {
    write_recode_table(assessment.recoding(), outputs[name].file(), name);
  }
}

void MapSteps::examine(const ClassMap& map, const Image& pixels, const Image* image,
                       const JobOutputs& outputs, const Progress& progress) {
  if (!map.holds_segments()) legend_ = map.legend;
  if (reference_) assess(map, pixels, outputs, progress.part(0, 0.5));
  if (command_.reports_in_html()) {
    findings_.update(portray(map, pixels, image, progress.part(reference_ ? 0.5 : 0, 1)));
  }
}

void MapSteps::run(ClassMap map, const std::optional<RasterTarget>& cleaned, const Imagery* imagery,
                   const JobOutputs& outputs, const Progress& progress) {
  // Rough shares of the time.
  const double cleaning = cleaned ? 2 : 0;
  const double tracing = cleaning + (polygon_format_ ? 6 : 0);
  const double all = tracing + (reference_ || command_.reports_in_html() ? 2 : 0.1);

  if (cleaned) map = clean(map, *cleaned, imagery, progress.part(0, cleaning / all));
  const MapPixels pixels(map.layout);
  const bool is_counted = map.is_counted || map.holds_segments();
  if (!is_counted && (reference_ || !command_.report.empty())) {
    count_classes(pixels.image(), map.legend, progress.part(0, 0));
  }
  polygonize({map, pixels.image(), open_image(imagery).get()}, outputs,
             progress.part(cleaning / all, tracing / all));
  examine(map, pixels.image(), open_image(imagery).get(), outputs, progress.part(tracing / all, 1));
}

Json MapSteps::add_findings(Json report) const {
  if (legend_ && (!report.contains("classes") || !options_.recode.empty())) {
    if (report.contains("classes")) report["clusters"] = Json(report["classes"]);
    Json& classes = report["classes"] = Json::array();
    for (const auto& [value, entry] : legend_->classes) classes.push_back(to_json(value, entry));
  } else if (legend_) {
    for (Json& entry : report["classes"]) {
      entry.update(to_json(entry["id"], legend_->describe(entry["id"])));
    }
  }
  report.update(findings_);
  return report;
}

}  // namespace geocluster
