#include "geocluster/plugin/jobs/raster_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/plugin/jobs/fit_notes.hpp"

namespace geocluster {
namespace {

void note_bands(const ClassifyOptions& options, const RasterReport& report, Notes& notes) {
  if (report.model.preprocessing.scale() == ScaleMode::kStandard &&
      options.scale == ScaleMode::kAuto) {
    note_standardizing(notes);
  }
  const auto lacks_offset = [](const FeatureBand& band) {
    return band.units.scale == 1 && is_product_band_file(band.file);
  };
  if (options.metric() == Metric::kAngle && std::ranges::any_of(report.input.bands, lacks_offset)) {
    notes.emplace_back(
        "band files may carry an offset, which bends angles; give the whole product to have it "
        "removed");
  }
}

}  // namespace

MapLegend RasterReport::map_legend() const {
  std::vector<int> numbers(input.bands.size());
  std::ranges::transform(input.bands, numbers.begin(), &FeatureBand::number);
  return to_map_legend(classes, numbers);
}

void note_pixels(RasterReport& report) {
  Notes& notes = report.notes;
  const DroppedPixels& dropped = report.dropped;
  if (dropped.fill > 0) {
    notes.push_back(fmt::format(
        "{} pixels are 0 in {} band and were taken as fill; --nodata none keeps them", dropped.fill,
        report.input.has_fill(FillRule::Scope::kAnyBand) ? "a" : "every"));
  }
  if (dropped.partial > 0) {
    notes.push_back(fmt::format("{} pixels are nodata in only some bands, and {}", dropped.partial,
                                report.input.nodata_rule == NodataRule::kAny
                                    ? "were left out"
                                    : "that value was classified as a measurement"));
  }
  if (dropped.clouds > 0) {
    notes.push_back(fmt::format("{} pixels were left out as cloud", dropped.clouds));
  }
}

void note_standardizing(Notes& notes) {
  notes.emplace_back(
      "the bands seem to be in different units, so each was standardised; --scale none keeps "
      "them as they are");
}

void note_outcome(const ClassifyOptions& options, RasterReport& report) {
  note_pixels(report);
  if (options.model.empty()) note_bands(options, report, report.notes);
  note_fit(options, "pixels", report);
}

Json describe_bands(const RasterLayout& layout) {
  Json bands = Json::array();
  for (const FeatureBand& band : layout.bands) {
    bands.push_back({{"band", band.number},
                     {"file", band.file},
                     {"name", band.name},
                     {"role", band.role},
                     {"description", band.description},
                     {"scale", band.units.scale},
                     {"offset", band.units.offset},
                     {"weight", band.weight}});
  }
  return bands;
}

Json describe_pixels(const RasterReport& report) {
  const DroppedPixels& dropped = report.dropped;
  return {{"bands", describe_bands(report.input)},
          {"pixels", report.input.size().pixels()},
          {"dropped",
           {{"mask", dropped.mask},
            {"nodata", dropped.nodata},
            {"fill", dropped.fill},
            {"clouds", dropped.clouds}}},
          {"partly_nodata", dropped.partial}};
}

Json to_json(const RasterReport& report) {
  Json own = describe_pixels(report);
  // A saved model has its own.
  auto weight = report.model.preprocessing.weights.begin();
  for (Json& band : own["bands"]) band["weight"] = *weight++;
  return geocluster::to_json(report, own);
}

}  // namespace geocluster
