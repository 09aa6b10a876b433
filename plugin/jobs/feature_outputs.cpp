#include "geocluster/plugin/jobs/feature_outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/vector/field_plan.hpp"
#include "geocluster/plugin/vector/hulls.hpp"
#include "geocluster/plugin/vector/shapefile_limits.hpp"

namespace geocluster {
namespace {

/// A Shapefile of lines or polygons may hold multipart ones too, which other formats would refuse.
OGRwkbGeometryType true_type(const VectorSource& source, OGRwkbGeometryType declared) {
  const OGRwkbGeometryType flat = wkbFlatten(declared);
  if (!has_driver(source.dataset(), "ESRI Shapefile") ||
      (flat != wkbLineString && flat != wkbPolygon)) {
    return declared;
  }
  bool has_parts = false;
  source.read({}, true, [&](const OGRFeature& feature) {
    const OGRGeometry* geometry = feature.GetGeometryRef();
    has_parts =
        has_parts || (geometry != nullptr && wkbFlatten(geometry->getGeometryType()) != flat);
  });
  return has_parts ? OGR_GT_GetCollection(declared) : declared;
}

Geometry take_geometry(const VectorSource& source, OGRFeature& feature, int field) {
  if (source.coordinate_fields().empty()) return Geometry(feature.StealGeometry(field));
  const std::optional<Point> point = source.point(feature);
  return point ? std::make_unique<OGRPoint>(point->x, point->y) : nullptr;
}

void move_geometries(const VectorSource& source, OGRFeature& from, OGRFeature& to) {
  for (int g = 0; g < to.GetGeomFieldCount(); ++g) {
    OGRGeometry* geometry = take_geometry(source, from, g).release();
    const OGRwkbGeometryType type = to.GetGeomFieldDefnRef(g)->GetType();
    const bool is_promoted =
        g < from.GetGeomFieldCount() && type != from.GetGeomFieldDefnRef(g)->GetType();
    if (is_promoted) {
      geometry =
          OGRGeometry::FromHandle(OGR_G_ForceTo(OGRGeometry::ToHandle(geometry), type, nullptr));
    }
    to.SetGeomFieldDirectly(g, geometry);
  }
}

void set_attributes(OGRFeature& feature, int field, const FeatureSamples& samples,
                    std::span<const double> center) {
  std::size_t b = samples.location.bands();
  for (const ModelBand& band : samples.table.attributes) {
    const double value = center[b++];
    if (band.categories.empty()) {
      feature.SetField(field++, value);
    } else {
      feature.SetField(field++, band.category(value).c_str());
    }
  }
}

}  // namespace

FeatureOutputs::FeatureOutputs(const FeaturesOptions& options, const VectorSource& source,
                               const FeatureSamples& samples, const FeatureLabels& labels,
                               Report& report)
    : options_(options), source_(source), samples_(samples), labels_(labels), report_(report) {
  UniqueNames names;
  for (const std::string& name : source.field_names()) names.try_take(name);
  const auto take = [&](const std::string& wanted) {
    std::string name = names.take(wanted);
    if (name != wanted) {
      report.notes.push_back(
          fmt::format("{} has a field {} already, which was kept; the new one is {}", source.name(),
                      wanted, name));
    }
    return name;
  };
  cluster_field = take(options.cluster_field);
  if (report.model.has_rules()) {
    rule_field = take("rule");
  } else {
    distance_field = take("distance");
  }
  if (!options.memberships.empty()) memberships_field = take(options.memberships);
  if (!labels.representatives.empty()) {
    flag_field = take(report.model.method == Method::kMedoids ? "medoid" : "exemplar");
  }
}

void FeatureOutputs::read_again(
    const std::function<void(OGRFeature&, std::optional<std::size_t>)>& visit) const {
  const FeatureTable& table = samples_.table;
  std::size_t position = 0;
  std::size_t valid = 0;
  source_.read_whole([&](OGRFeature& feature) {
    const bool is_valid = valid < table.size() && table.positions[valid] == position;
    ++position;
    visit(feature, is_valid ? std::optional(valid++) : std::nullopt);
  });
  if (position != table.features) {
    throw Error(source_.name() + " changed while it was read, or cannot be read twice");
  }
}

void FeatureOutputs::add_original_fields(OGRFeatureDefn& definition) const {
  OGRFeatureDefn& original = source_.definition();
  if (!source_.coordinate_fields().empty()) {
    add_geometry_field(definition, wkbPoint, source_.crs());
  } else if (original.GetGeomFieldCount() > 0) {
    add_geometry_field(definition, true_type(source_, original.GetGeomType()), source_.crs(),
                       original.GetGeomFieldDefn(0)->GetNameRef());
  }
  for (int g = 1; g < original.GetGeomFieldCount(); ++g) {
    definition.AddGeomFieldDefn(original.GetGeomFieldDefn(g));
  }
  for (int f = 0; f < original.GetFieldCount(); ++f) {
    definition.AddFieldDefn(original.GetFieldDefn(f));
  }
}

void FeatureOutputs::set_distance(OGRFeature& feature, int cluster, std::size_t valid) const {
  const int distance = cluster + 1;
  const int flag = cluster + 2;
  if (!std::isnan(labels_.distances[valid])) feature.SetField(distance, labels_.distances[valid]);
  const Label label = labels_.labels[valid];
  if (label == FeatureLabels::kNone) return;
  feature.SetField(cluster, report_.model.classes[label].id);
  if (!flag_field.empty()) feature.SetField(flag, labels_.representatives[label] == valid ? 1 : 0);
}

void FeatureOutputs::set_rule(OGRFeature& feature, int cluster, std::size_t valid,
                              const std::vector<std::string>& rules) const {
  const int rule = cluster + 1;
  const int memberships = cluster + 2;
  const Label label = labels_.labels[valid];
  feature.SetField(cluster, report_.model.classes[label].id);
  if (!rules[label].empty()) feature.SetField(rule, rules[label].c_str());
  if (memberships_field.empty()) return;
  std::vector<ClassId> ids;
  for (const LegendEntry& entry : report_.classes) {
    if (labels_.members[entry.cluster][valid]) ids.push_back(entry.id);
  }
  feature.SetField(memberships, fmt::to_string(fmt::join(ids, " ")).c_str());
}

std::vector<std::string> FeatureOutputs::rule_texts(const VectorFormat& format) const {
  constexpr std::string_view kMore = " ...";
  std::vector<std::string> texts(report_.classes.size());
  for (const LegendEntry& entry : report_.classes) {
    std::string& text = texts[entry.cluster] = entry.rule.value_or("");
    if (format.is("ESRI Shapefile") && text.size() > kShapefileFieldBytes) {
      text.resize(std::min(text.rfind(' ', kShapefileFieldBytes - kMore.size()), text.size()));
      text += kMore;
    }
  }
  return texts;
}

LayerContents FeatureOutputs::features(const VectorFormat& format) const {
  LayerContents contents{make_definition(layer_name_for(options_.output, options_.layer.name))};
  contents.count = samples_.table.features;
  contents.lacks_geometries =
      samples_.location.kind == LocationKind::kNone || samples_.table.dropped.no_location > 0;
  contents.has_location_in_fields = source_.has_location_in_fields();
  contents.id_column = source_.layer().GetFIDColumn();
  contents.has_own_ids =
      has_driver(source_.dataset(), "GeoJSON") && !samples_.table.ids_are_positions;
  contents.origin = &source_.dataset();
  contents.metadata = source_.layer().GetMetadata();

  OGRFeatureDefn& definition = *contents.definition;
  add_original_fields(definition);
  std::vector<int> targets(static_cast<std::size_t>(definition.GetFieldCount()));
  std::ranges::iota(targets, 0);
  const int id = contents.has_own_ids && definition.GetFieldIndex("id") < 0
                     ? add_field(definition, "id", OFTInteger64)
                     : -1;
  const int cluster = add_field(definition, cluster_field, OFTInteger);
  for (const auto& [name, type] : {std::pair(distance_field, OFTReal),
                                   {flag_field, OFTInteger},
                                   {rule_field, OFTString},
                                   {memberships_field, OFTString}}) {
    if (!name.empty()) add_field(definition, name, type);
  }
  const std::vector<std::string> rules = rule_texts(format);

  contents.produce = [=, this, &definition](const FeatureSink& sink) {
    OGRFeature labeled(&definition);
    read_again([&](OGRFeature& feature, std::optional<std::size_t> valid) {
      labeled.SetFID(feature.GetFID());
      labeled.SetFieldsFrom(&feature, targets.data());
      if (id >= 0) labeled.SetField(id, feature.GetFID());
      move_geometries(source_, feature, labeled);
      for (int f = cluster; f < labeled.GetFieldCount(); ++f) labeled.SetFieldNull(f);
      if (valid && rule_field.empty()) set_distance(labeled, cluster, *valid);
      if (valid && !rule_field.empty()) set_rule(labeled, cluster, *valid, rules);
      sink(labeled);
    });
  };
  return contents;
}

LayerContents FeatureOutputs::summary(const VectorFormat& format, OGRwkbGeometryType type,
                                      std::function<Geometry(std::size_t)> shape_of) const {
  LayerContents contents{make_definition(layer_name_for(format.output()))};
  OGRFeatureDefn& definition = *contents.definition;
  if (source_.has_location()) add_geometry_field(definition, type, source_.crs());
  const int cluster = add_field(definition, options_.cluster_field, OFTInteger);
  const int count = add_field(definition, "count", OFTInteger64);
  const int weight = samples_.table.weights.empty() ? -1 : add_field(definition, "weight", OFTReal);
  const int id = samples_.table.ids.empty() ? -1 : add_field(definition, "id", OFTString);
  const int rule = rule_field.empty() ? -1 : add_field(definition, rule_field, OFTString);
  const int first_attribute = definition.GetFieldCount();
  for (const ModelBand& band : samples_.table.attributes) {
    add_field(definition, band.name, band.categories.empty() ? OFTReal : OFTString);
  }

  // What is unclustered has no place or shape.
  Legend clusters = report_.classes;
  std::erase_if(clusters, [](const LegendEntry& entry) { return entry.rule == ""; });
  const std::vector<std::string> rules = rule_texts(format);
  contents.count = clusters.size();
  contents.lacks_geometries = true;
  contents.produce = [=, this, &definition,
                      shape_of = std::move(shape_of)](const FeatureSink& sink) {
    for (const LegendEntry& entry : clusters) {
      OGRFeature feature(&definition);
      feature.SetField(cluster, entry.id);
      feature.SetField(count, static_cast<GIntBig>(entry.count));
      if (weight >= 0) feature.SetField(weight, labels_.weights[entry.cluster]);
      if (rule >= 0) feature.SetField(rule, rules[entry.cluster].c_str());
      if (id >= 0) {
        feature.SetField(id, samples_.table.ids[labels_.representatives[entry.cluster]].c_str());
      }
      set_attributes(feature, first_attribute, samples_, entry.center);
      if (source_.has_location()) feature.SetGeometryDirectly(shape_of(entry.cluster).release());
      sink(feature);
    }
  };
  return contents;
}

LayerContents FeatureOutputs::centers(const VectorFormat& format) const {
  return summary(format, wkbPoint, [this](std::size_t label) -> Geometry {
    const std::optional<Point>& place = labels_.places[label];
    return place ? std::make_unique<OGRPoint>(place->x, place->y) : nullptr;
  });
}

LayerContents FeatureOutputs::hulls(const VectorFormat& format) const {
  const double turn = whole_turn(samples_.crs);
  std::vector<Hull> hulls;
  hulls.reserve(labels_.places.size());
  for (const std::optional<Point>& place : labels_.places) {
    hulls.emplace_back(turn, place.value_or(Point()).x);
  }
  read_again([&](OGRFeature& feature, std::optional<std::size_t> valid) {
    if (!valid || labels_.labels[*valid] == FeatureLabels::kNone) return;
    if (const Geometry geometry = take_geometry(source_, feature, 0)) {
      hulls[labels_.labels[*valid]].add(*geometry);
    }
  });
  return summary(format, wkbMultiPolygon,
                 [hulls = std::move(hulls)](std::size_t label) { return hulls[label].shape(); });
}

}  // namespace geocluster
