#include "geocluster/plugin/jobs/feature_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/jobs/feature_selection.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostFeatures = std::size_t{1} << 30;

/// Its values as read, as samples and as drawn, and its location, label and distance.
std::size_t bytes_per_feature(const FeaturesOptions& options, const Selection& selection) {
  const std::size_t bands = selection.attributes.size() + (selection.needs_location ? 3 : 0);
  return 3 * sizeof(double) * bands + 96 +
         (is_pairwise(options.fit.method) ? Points::bytes_needed(1, bands) : 0);
}

Error too_little_memory(const FeaturesOptions& options, const std::string& what,
                        std::size_t bytes) {
  return Error{fmt::format("{}M of memory is too little for {}; pass --memory {}M or more",
                           divide_up(options.memory_budget(), kMebibyte), what,
                           divide_up(bytes, kMebibyte))};
}

void require_valid_features(const FeaturesOptions& options, const VectorSource& source,
                            const FeatureTable& table) {
  if (table.features == 0) {
    throw Error(fmt::format("{} has no features{}", source.name(),
                            options.vector.where.empty() ? "" : " that meet -where"));
  }
  if (table.size() == 0) {
    throw Error(fmt::format(
        "{} has no valid feature: {} have no location, and {} lack a value that is needed",
        source.name(), table.dropped.no_location, table.dropped.null_value));
  }
  if (!table.weights.empty() && std::ranges::max(table.weights) == 0) {
    throw Error(fmt::format("--weight-field {}: every weight is 0", options.weight_field));
  }
}

std::string assumed_crs(const FeaturesOptions& options, const VectorSource& source,
                        std::vector<Point> points, Notes& notes) {
  std::erase_if(points, [](Point point) { return std::isnan(point.x); });
  const bool is_known = !source.crs().empty() || !options.vector.crs.empty();
  if (is_known || points.empty() || !std::ranges::all_of(points, is_within_degrees)) {
    return source.crs();
  }
  const bool are_degrees = look_like_degrees(points);
  notes.push_back(fmt::format(
      "{} names no coordinate system, and was taken {}", source.name(),
      are_degrees ? "as longitude and latitude; if it is a plane, pass --crs none"
                  : "as a plane; if it is longitude and latitude, pass --crs EPSG:4326"));
  return are_degrees ? to_wkt(crs_named("EPSG:4326", "")) : "";
}

Location choose_location(const FeaturesOptions& options, const std::string& crs, Notes& notes) {
  // Ranges of longitude and latitude measure no distance.
  if (options.fit.method == Method::kMafia) return {LocationKind::kPlane, crs};
  Location location = location_for(crs, options.metric() == Metric::kGreatCircle);
  const bool on_sphere = location.kind == LocationKind::kSphere;
  if (on_sphere && is_absolute(options.metric())) {
    throw Error(
        fmt::format("--metric {} needs the axes of a plane, not longitude and latitude; project "
                    "the layer first, with ogr2ogr -t_srs",
                    name_of(options.metric(), kMetricNames)));
  }
  if (!on_sphere && crs.contains("Pseudo Mercator")) {
    notes.emplace_back(
        "Web Mercator stretches distances away from the equator; --metric great-circle gives true "
        "ones");
  }
  return location;
}

/// Gives `samples` their distances, and their one band.
void add_distances(const FeaturesOptions& options, const VectorSource& rows,
                   FeatureSamples& samples, Notes& notes, const Progress& progress) {
  const std::size_t count = samples.table.size();
  const std::size_t bytes = count * count * sizeof(float) + rows.bytes_held();
  require_spare_memory(options, samples, bytes,
                       fmt::format("the distances among {} features", count));
  samples.spare_bytes -= bytes;
  samples.distances = read_distances(rows, samples.table.ids, notes, progress);
  samples.bands.emplace_back();
  std::vector<double>& indices = samples.table.columns.emplace_back(count);
  std::ranges::iota(indices, 0);
}

}  // namespace

void require_spare_memory(const FeaturesOptions& options, const FeatureSamples& samples,
                          std::size_t bytes, const std::string& what) {
  if (bytes > samples.spare_bytes) {
    throw too_little_memory(options, what, options.memory_budget() - samples.spare_bytes + bytes);
  }
}

std::vector<BandUnits> FeatureSamples::units() const {
  std::vector<BandUnits> all(bands.size());
  std::ranges::transform(bands, all.begin(), &ModelBand::units);
  return all;
}

FeatureSamples read_samples(const FeaturesOptions& options, const VectorSource& source,
                            const VectorSource* distances, const Model* saved, Notes& notes,
                            const Progress& progress) {
  FeatureChoice choice = choose_fields(options, source, saved, notes);
  const std::size_t per_feature = bytes_per_feature(options, choice.selection);
  const std::size_t room =
      options.memory_budget() - std::min(options.memory_budget(), source.bytes_held());
  choice.selection.most_features = std::min(kMostFeatures, room / per_feature);
  std::optional<FeatureTable> table = read_features(source, choice.selection, progress);
  if (!table) {
    const auto count = static_cast<std::size_t>(source.layer().GetFeatureCount());
    if (count > kMostFeatures) {
      throw Error(
          fmt::format("{} has {} features; the limit is {}", source.name(), count, kMostFeatures));
    }
    throw too_little_memory(options, fmt::format("the {} features of {}", count, source.name()),
                            source.bytes_held() + count * per_feature);
  }
  require_valid_features(options, source, *table);

  FeatureSamples samples;
  samples.table = std::move(*table);
  samples.spare_bytes = room - samples.table.size() * per_feature;
  samples.location_weight = choice.location_weight;
  samples.attribute_weights = std::move(choice.attribute_weights);
  samples.crs = saved != nullptr && source.crs().empty() && choice.selection.needs_location
                    ? saved->location.crs
                    : assumed_crs(options, source, samples.table.points, notes);
  std::vector<std::vector<double>> columns;
  if (choice.selection.needs_location) {
    samples.location =
        saved != nullptr ? saved->location : choose_location(options, samples.crs, notes);
    if (samples.location.crs.empty() && is_geographic(samples.crs)) {
      throw Error(
          fmt::format("the model {} is of an unknown plane, and {} has longitude and latitude",
                      options.model, source.name()));
    }
    const Locator& locator = samples.locator.emplace(samples.location, samples.crs, source.name());
    samples.bands = locator.bands();
    if (samples.location.kind == LocationKind::kPlane && is_geographic(samples.location.crs)) {
      samples.bands[0].name = "longitude";
      samples.bands[1].name = "latitude";
    }
    columns = locator.to_bands(samples.table.points);
  }
  if (distances != nullptr) add_distances(options, *distances, samples, notes, progress.part(1, 1));
  std::ranges::move(samples.table.columns, std::back_inserter(columns));
  std::ranges::copy(samples.table.attributes, std::back_inserter(samples.bands));

  samples.values = SampleBuffer(SampleType::kFloat64, columns.size(), samples.table.size());
  for (std::size_t b = 0; b < columns.size(); ++b) {
    std::ranges::copy(columns[b], samples.values.band<double>(b));
    samples.bands[b].number = static_cast<int>(b + 1);
  }
  return samples;
}

}  // namespace geocluster
