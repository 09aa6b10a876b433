#include "geocluster/plugin/jobs/feature_selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

std::optional<int> field_if_named(const VectorSource& source, const std::string& name,
                                  const char* option) {
  return name.empty() ? std::nullopt : std::optional(source.field(name, option));
}

std::vector<int> named_fields(const VectorSource& source, const std::vector<std::string>& names,
                              const char* option) {
  std::vector<int> fields;
  for (const std::string& name : names) {
    const int field = source.field(name, option);
    if (std::ranges::contains(fields, field)) {
      throw UsageError(fmt::format("{} names {} twice", option, name));
    }
    fields.push_back(field);
  }
  return fields;
}

/// But for those that serve another purpose.
std::vector<int> numeric_fields(const VectorSource& source, const Selection& selection) {
  const bool is_geographic_table = is_geographic(source.crs());
  std::vector<int> fields;
  for (int f = 0; f < source.definition().GetFieldCount(); ++f) {
    const bool is_degrees =
        is_geographic_table && std::ranges::contains(source.coordinate_fields(), f);
    if (f == selection.weight || f == selection.preference || is_degrees) continue;
    // A column of numbers with a slip in it must not be passed over in silence.
    const bool is_text = source.definition().GetFieldDefn(f)->GetType() == OFTString;
    if (source.holds_numbers(f) || (is_text && !holds_categories(source, f))) fields.push_back(f);
  }
  if (fields.empty()) {
    throw Error(fmt::format("--fields all: {} has no numeric field", source.name()));
  }
  return fields;
}

void choose_as_model(const FeaturesOptions& options, const VectorSource& source, const Model& model,
                     FeatureChoice& choice) {
  const auto bands = std::span(model.bands).subspan(model.location.bands());
  const std::vector<int> given = named_fields(source, options.fields, "--fields");
  if (!given.empty() && given.size() != bands.size()) {
    throw Error(fmt::format("--fields names {} field(s), but the model {} has {}", given.size(),
                            options.model, bands.size()));
  }
  for (std::size_t b = 0; b < bands.size(); ++b) {
    const std::string blame = fmt::format(
        "the model needs {} field(s), which --fields can name in its order", bands.size());
    choice.selection.attributes.push_back(
        {given.empty() ? source.field(bands[b].name, blame) : given[b],
         !bands[b].categories.empty(), bands[b].categories});
  }
  choice.selection.needs_location = model.location.kind != LocationKind::kNone;
}

/// Longitude and latitude are no plane, so among the fields they stand for the location.
void take_degrees_as_location(const FeaturesOptions& options, const VectorSource& source,
                              FeatureChoice& choice, Notes& notes) {
  std::vector<AttributeField>& attributes = choice.selection.attributes;
  const auto is_coordinate = [&](const AttributeField& attribute) {
    return std::ranges::contains(source.coordinate_fields(), attribute.field);
  };
  if (!is_geographic(source.crs()) || std::ranges::count_if(attributes, is_coordinate) < 2) return;
  if (options.location_weight || options.projects() || !options.weights.empty()) {
    throw UsageError(
        "--fields: longitude and latitude are not attributes; leave them out, and use "
        "--location-weight");
  }
  choice.location_weight = 2 / static_cast<double>(attributes.size());
  std::erase_if(attributes, is_coordinate);
  choice.attribute_weights.resize(attributes.size());
  notes.emplace_back(
      "longitude and latitude among --fields were taken as a place on the globe; --crs none makes "
      "them plain numbers");
}

void choose_as_named(const FeaturesOptions& options, const VectorSource& source,
                     FeatureChoice& choice, Notes& notes) {
  Selection& selection = choice.selection;
  const bool takes_all =
      options.fields == std::vector<std::string>{"all"} && !source.find_field(options.fields);
  const std::vector<int> fields = takes_all ? numeric_fields(source, selection)
                                            : named_fields(source, options.fields, "--fields");
  if (!options.weights.empty() && options.weights.size() != fields.size()) {
    throw UsageError(fmt::format("--weights has {} number(s), for {} field(s)",
                                 options.weights.size(), fields.size()));
  }
  const std::vector<int> coded = named_fields(source, options.categorical, "--categorical");
  if (!std::ranges::all_of(coded,
                           [&](int field) { return std::ranges::contains(fields, field); })) {
    throw UsageError("--categorical names a field that --fields does not");
  }
  choice.location_weight = fields.empty() ? 1 : options.location_weight.value_or(0);
  for (std::size_t f = 0; f < fields.size() && choice.location_weight < 1; ++f) {
    const double weight = options.weights.empty() ? 1 : options.weights[f];
    if (weight == 0) continue;
    const bool is_categorical =
        options.metric() == Metric::kGower &&
        (std::ranges::contains(coded, fields[f]) || holds_categories(source, fields[f]));
    selection.attributes.push_back({fields[f], is_categorical});
    choice.attribute_weights.push_back(weight);
  }
  if (options.fit.method != Method::kMafia) {
    take_degrees_as_location(options, source, choice, notes);
  }
  selection.needs_location = choice.location_weight > 0;
}

}  // namespace

FeatureChoice choose_fields(const FeaturesOptions& options, const VectorSource& source,
                            const Model* saved, Notes& notes) {
  FeatureChoice choice;
  Selection& selection = choice.selection;
  selection.weight = field_if_named(source, options.weight_field, "--weight-field");
  selection.preference = field_if_named(source, options.preference_field, "--preference-field");
  if (saved != nullptr) {
    choose_as_model(options, source, *saved, choice);
  } else if (!options.distances.empty()) {
    selection.id = source.field(options.id_field.empty() ? "id" : options.id_field, "--id-field");
  } else {
    choose_as_named(options, source, choice, notes);
  }

  if (!source.has_location() && (selection.needs_location || !options.hulls.empty())) {
    throw Error(fmt::format(
        "{} has no geometries, and no columns named like longitude and latitude or x and y; "
        "name those with --xy{}: {:.400}",
        source.name(), options.hulls.empty() ? ", or cluster by --fields" : "",
        fmt::to_string(fmt::join(source.field_names(), ", "))));
  }
  selection.wants_location =
      source.has_location() && !(options.centers.empty() && options.hulls.empty());
  return choice;
}

}  // namespace geocluster
