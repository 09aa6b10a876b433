#include "geocluster/plugin/model/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/plugin/gdal/grid.hpp"
#include "geocluster/plugin/model/colors.hpp"
#include "geocluster/plugin/model/json_field.hpp"
#include "geocluster/plugin/model/rules.hpp"

namespace geocluster {
namespace {

constexpr const char* kFormat = "geocluster-model";
constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kLargestFile = 512 * kMebibyte;
constexpr double kLeastFactor = 1 / kMaxMagnitude;

Json bands_to_json(const Model& model) {
  Json bands = Json::array();
  for (const ModelBand& band : model.bands) {
    bands.push_back({{"band", band.number},
                     {"name", band.name},
                     {"role", band.role},
                     {"scale", band.units.scale},
                     {"offset", band.units.offset}});
    if (!band.categories.empty()) bands.back()["categories"] = band.categories;
  }
  return bands;
}

Json to_json(const Preprocessing& steps) {
  return {
      {"weights", steps.weights},
      {"scale", name_of(steps.scale(), kScaleNames)},
      {"deviations", steps.deviations.empty() ? Json() : Json(steps.deviations)},
      {"metric", name_of(steps.metric, kMetricNames)},
      {"pca", steps.axes.empty() ? Json() : Json{{"origin", steps.origin}, {"axes", steps.axes}}}};
}

Json classes_to_json(const Model& model) {
  Json classes = Json::array();
  for (const std::size_t j : model.in_order_of_id()) {
    const ModelClass& entry = model.classes[j];
    classes.push_back({{"id", entry.id},
                       {"name", entry.name},
                       {"color", to_hex(entry.color)},
                       {"count", entry.members.count},
                       {"fit_order", j + 1},
                       {"center", entry.center},
                       {"mean", entry.members.mean}});
    classes.back().update(model.has_rules() ? to_json(entry.rule, model.bands)
                                            : Json{{"covariance", entry.members.covariance}});
  }
  return classes;
}

Matrix read_matrix(const JsonField& field, std::size_t fewest_rows, std::size_t columns,
                   double largest) {
  Matrix matrix;
  for (const JsonField& row : field.items(fewest_rows, columns)) {
    matrix.push_back(row.numbers(columns, largest));
  }
  return matrix;
}

std::vector<double> read_factors(const JsonField& field, std::size_t count) {
  std::vector<double> factors;
  for (const JsonField& item : field.items(count, count)) {
    factors.push_back(item.number(kLeastFactor));
  }
  return factors;
}

Preprocessing read_preprocessing(const JsonField& field, std::size_t bands) {
  Preprocessing steps{.weights = read_factors(field["weights"], bands),
                      .metric = static_cast<Metric>(field["metric"].choice(kMetricNames))};
  const auto scale = static_cast<ScaleMode>(field["scale"].choice(kScaleNames));
  if (scale != ScaleMode::kNone) steps.deviations = read_factors(field["deviations"], bands);
  steps.by_range = scale == ScaleMode::kRange;
  if (field["pca"].json().is_null()) return steps;
  if (steps.metric != Metric::kEuclidean && steps.metric != Metric::kSquaredEuclidean) {
    throw field["pca"].wrong(
        fmt::format("null when the metric is {}", name_of(steps.metric, kMetricNames)));
  }
  steps.origin = field["pca"]["origin"].numbers(bands);
  steps.axes = read_matrix(field["pca"]["axes"], 1, bands, 2);
  return steps;
}

ModelBand read_band(const JsonField& field, std::size_t input_bands) {
  ModelBand band{static_cast<int>(field["band"].integer(1, input_bands)),
                 field["name"].text(),
                 field["role"].text(),
                 {field["scale"].number(), field["offset"].number()}};
  if (!field.has("categories")) return band;
  for (const JsonField& category : field["categories"].items(1, kMaxCategories)) {
    band.categories.push_back(category.text());
  }
  return band;
}

Location read_location(const JsonField& field, const Model& model) {
  Location location{static_cast<LocationKind>(field["kind"].choice(kLocationNames)),
                    field["crs"].text()};
  if (location.bands() > model.bands.size() || model.preprocessing.projects()) {
    throw field.wrong("null unless the first bands are its coordinates");
  }
  const GdalErrors quiet("");
  const bool needs_crs = location.kind == LocationKind::kSphere || !location.crs.empty();
  if (needs_crs && parse_crs(location.crs).IsEmpty()) {
    throw field["crs"].wrong("a coordinate system in WKT");
  }
  return location;
}

LabelRule read_rule(const JsonField& field) {
  const auto limit = [&](const char* key, double most) {
    return field.has(key) ? std::optional(field[key].number(0, most)) : std::nullopt;
  };
  const auto labeling = static_cast<Labeling>(field["rule"].choice(kLabelingNames));
  if (labeling != Labeling::kLikelihood && field.has("reject_confidence")) {
    throw field["reject_confidence"].wrong("null unless the rule is likelihood");
  }
  return {labeling, limit("reject_distance", kMaxMagnitude), limit("reject_confidence", 1)};
}

Color read_color(const JsonField& field) {
  if (field.json().is_array()) {
    Color color{};
    std::ranges::transform(field.items(color.size(), color.size()), color.begin(),
                           [](const JsonField& level) { return level.integer(0, 255); });
    return color;
  }
  if (const auto color = parse_hex(field.json().is_string() ? field.text() : "")) return *color;
  throw field.wrong(R"(a colour such as "#2a7f3c" or [42, 127, 60])");
}

std::vector<ModelClass> read_classes(const JsonField& field, const Model& model) {
  const Preprocessing& steps = model.preprocessing;
  const std::size_t bands = steps.weights.size();
  std::multimap<std::uint64_t, ModelClass> in_fit_order;
  std::set<ClassId> ids;
  for (const JsonField& item : field.items(1, kMaxClusters)) {
    ModelClass entry{
        .id = static_cast<ClassId>(item["id"].integer(1, kMaxClusters)),
        .name = item["name"].text(),
        .color = read_color(item["color"]),
        .center = item["center"].numbers(steps.feature_count()),
        .members = {
            item["count"].integer(0, std::uint64_t{1} << 62), item["mean"].numbers(bands), {}}};
    for (std::size_t b = 0; b < steps.categorical.size(); ++b) {
      if (steps.categorical[b]) {
        item["center"].items(bands, bands)[b].integer(0, model.bands[b].categories.size() - 1);
      }
    }
    if (model.has_rules()) {
      entry.rule = read_boxes(item["boxes"], bands);
    } else {
      entry.members.covariance = read_matrix(item["covariance"], bands, bands, 1e210);
    }
    if (!ids.insert(entry.id).second) throw item["id"].wrong("different from every other id");
    in_fit_order.emplace(item["fit_order"].integer(1, kMaxClusters), std::move(entry));
  }
  std::vector<ModelClass> classes;
  for (auto& [order, entry] : in_fit_order) classes.push_back(std::move(entry));
  return classes;
}

/// Checks what only a model with rules must meet, and puts its unclustered class last.
void settle_rules(const JsonField& root, Model& model) {
  if (model.preprocessing.projects() || model.preprocessing.metric != Metric::kEuclidean) {
    throw root["preprocessing"].wrong("euclidean and without pca when the method is mafia");
  }
  if (model.rule.labeling != Labeling::kNearest || model.rule.reject_distance) {
    throw root["labeling"].wrong("nearest and without limits when the method is mafia");
  }
  const auto unclustered = std::ranges::stable_partition(
      model.classes, [](const ModelClass& entry) { return !entry.rule.empty(); });
  if (unclustered.size() != 1) {
    throw root["classes"].wrong("a list with exactly one class that has no boxes");
  }
}

Json parse(const std::string& path) {
  try {
    return Json::parse(read_text(path, "--model", kLargestFile), nullptr, true,
                       /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    // What it last read need not be text.
    std::string_view message = error.what();
    message = message.substr(0, message.find("; last read"));
    throw Error(fmt::format("the model {} is damaged, or not JSON in UTF-8:{:.200}", path,
                            message.substr(message.find(']') + 1)));
  }
}

}  // namespace

void write_model(const Model& model, const std::filesystem::path& file, const std::string& name) {
  Json json{{"format", kFormat},
            {"version", kVersion},
            {"method", name_of(model.method, kMethodNames)},
            {"input_bands", model.input_bands},
            {"bands", bands_to_json(model)},
            {"preprocessing", to_json(model.preprocessing)},
            {"labeling",
             {{"rule", name_of(model.rule.labeling, kLabelingNames)},
              {"reject_distance", or_null(model.rule.reject_distance)},
              {"reject_confidence", or_null(model.rule.reject_confidence)}}}};
  if (const Location& location = model.location; location.kind != LocationKind::kNone) {
    json["location"] = {{"kind", name_of(location.kind, kLocationNames)}, {"crs", location.crs}};
  }
  json["classes"] = classes_to_json(model);
  write_json(json, file, name);
}

Model read_model(const std::string& path) {
  const Json json = parse(path);
  const JsonField root(json, fmt::format("the model {} is damaged", path));
  if (!root.has("format") || json["format"] != kFormat) {
    throw Error(fmt::format("{} is not a geocluster model; --save-model writes one", path));
  }
  if (const auto version = root["version"].integer(1, 1'000'000); version > kVersion) {
    throw Error(fmt::format(
        "the model {} has format version {}, and this geocluster reads up to {}; upgrade it", path,
        version, kVersion));
  }
  Model model;
  model.method = static_cast<Method>(root["method"].choice(kMethodNames));
  model.input_bands = root["input_bands"].integer(1, std::numeric_limits<int>::max());
  for (const JsonField& band :
       root["bands"].items(1, model.has_rules() ? kMaxBands : kMaxCovarianceBands)) {
    model.bands.push_back(read_band(band, model.input_bands));
  }
  model.preprocessing = read_preprocessing(root["preprocessing"], model.bands.size());
  if (root.has("location")) model.location = read_location(root["location"], model);
  describe_bands(model.bands, model.location, model.preprocessing);
  if (!model.preprocessing.categorical.empty() && model.preprocessing.metric != Metric::kGower) {
    throw root["preprocessing"]["metric"].wrong("gower, since there are categories");
  }
  model.rule = read_rule(root["labeling"]);
  model.classes = read_classes(root["classes"], model);
  if (model.has_rules()) settle_rules(root, model);
  return model;
}

}  // namespace geocluster
