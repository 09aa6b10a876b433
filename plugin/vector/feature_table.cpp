#include "geocluster/plugin/vector/feature_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kBetweenPolls = 4096;

/// Numbers the values of a categorical field.
class Codes {
 public:
  explicit Codes(const std::vector<std::string>& known) : is_closed_(!known.empty()) {
    for (const std::string& category : known) codes_.emplace(category, codes_.size());
  }

  /// A category that a model has not met differs from all that it has.
  double of(const std::string& category) {
    const auto found = codes_.find(category);
    if (found != codes_.end()) return static_cast<double>(found->second);
    return is_closed_ ? -1
                      : static_cast<double>(codes_.emplace(category, codes_.size()).first->second);
  }

  /// Renumbers `column` so that no code depends on the order of the features.
  std::vector<std::string> sort(std::vector<double>& column) const {
    std::vector<std::string> categories;
    std::vector<double> ranks(codes_.size());
    for (const auto& [category, code] : codes_) {
      ranks[code] = static_cast<double>(categories.size());
      categories.push_back(category);
    }
    for (double& code : column) code = ranks[static_cast<std::size_t>(code)];
    return categories;
  }

 private:
  bool is_closed_;
  std::map<std::string, std::size_t> codes_;
};

class TableReader {
 public:
  TableReader(const VectorSource& source, const Selection& selection)
      : source_(source), selection_(selection), values_(selection.attributes.size()) {
    table_.columns.resize(values_.size());
    for (const AttributeField& attribute : selection.attributes) {
      codes_.emplace_back(attribute.categories);
    }
  }

  std::size_t count() const { return table_.features; }

  void add(const OGRFeature& feature) {
    const auto position = static_cast<std::uint32_t>(table_.features++);
    table_.ids_are_positions = table_.ids_are_positions && feature.GetFID() == position;
    const bool is_located = selection_.needs_location || selection_.wants_location;
    const std::optional<Point> point = is_located ? source_.point(feature) : std::nullopt;
    bool is_whole = true;
    const auto take = [&is_whole]<typename T>(const std::optional<T>& value) {
      is_whole = is_whole && value;
      return value.value_or(T{});
    };
    for (std::size_t a = 0; a < values_.size(); ++a) values_[a] = take(value_of(feature, a));
    const double weight = selection_.weight ? take(weight_of(feature, *selection_.weight)) : 1;
    const double preference =
        selection_.preference ? take(source_.number(feature, *selection_.preference)) : 0;
    std::string id = selection_.id ? take(source_.text(feature, *selection_.id)) : "";
    const bool is_lost = selection_.needs_location && !point;
    if (is_lost || !is_whole) {
      ++(is_lost ? table_.dropped.no_location : table_.dropped.null_value);
      return;
    }

    table_.positions.push_back(position);
    if (is_located) table_.points.push_back(point.value_or(Point{NAN, NAN}));
    if (selection_.weight) table_.weights.push_back(weight);
    if (selection_.preference) table_.preferences.push_back(preference);
    if (selection_.id) table_.ids.push_back(std::move(id));
    for (std::size_t a = 0; a < values_.size(); ++a) table_.columns[a].push_back(values_[a]);
  }

  FeatureTable finish() && {
    const std::vector<std::string> names = source_.field_names();
    for (std::size_t a = 0; a < values_.size(); ++a) {
      const AttributeField& attribute = selection_.attributes[a];
      ModelBand& band = table_.attributes.emplace_back();
      band.name = names[static_cast<std::size_t>(attribute.field)];
      band.categories = attribute.categories;
      if (attribute.is_categorical && band.categories.empty()) {
        band.categories = codes_[a].sort(table_.columns[a]);
      }
      if (band.categories.size() > kMaxCategories) {
        throw Error(fmt::format("{} has {} categories, and the limit is {}", band.name,
                                band.categories.size(), kMaxCategories));
      }
    }
    return std::move(table_);
  }

 private:
  std::optional<double> value_of(const OGRFeature& feature, std::size_t a) {
    const AttributeField& attribute = selection_.attributes[a];
    if (!attribute.is_categorical) return source_.number(feature, attribute.field);
    const std::optional<std::string> category = source_.text(feature, attribute.field);
    return category ? std::optional(codes_[a].of(*category)) : std::nullopt;
  }

  std::optional<double> weight_of(const OGRFeature& feature, int field) const {
    const std::optional<double> weight = source_.number(feature, field);
    if (!weight || *weight == 0 || *weight >= 1 / kMaxMagnitude) return weight;
    throw Error(
        fmt::format("{0}: the weight is {1}, and must be 0 or above 1e-100; if it marks a missing "
                    "value, pass --nodata {1}",
                    source_.place_of(feature), *weight));
  }

  const VectorSource& source_;
  const Selection& selection_;
  std::vector<Codes> codes_;
  std::vector<double> values_;
  FeatureTable table_;
};

}  // namespace

std::optional<FeatureTable> read_features(const VectorSource& source, const Selection& selection,
                                          const Progress& progress) {
  std::vector<int> fields(selection.attributes.size());
  std::ranges::transform(selection.attributes, fields.begin(), &AttributeField::field);
  for (const std::optional<int> field : {selection.weight, selection.preference, selection.id}) {
    if (field) fields.push_back(*field);
  }
  struct TooMany : std::exception {};
  TableReader reader(source, selection);
  try {
    source.read(fields, selection.needs_location || selection.wants_location,
                [&](const OGRFeature& feature) {
                  if (reader.count() == selection.most_features) throw TooMany();
                  if (reader.count() % kBetweenPolls == 0) {
                    progress.report_step(reader.count(), 64 * kBetweenPolls);
                  }
                  reader.add(feature);
                });
  } catch (const TooMany&) {
    return std::nullopt;
  }
  return std::move(reader).finish();
}

bool holds_categories(const VectorSource& source, int field) {
  if (source.holds_numbers(field)) return false;
  std::size_t numbers = 0;
  std::size_t words = 0;
  source.read({&field, 1}, false, [&](const OGRFeature& feature) {
    if (const std::optional<std::string> text = source.text(feature, field)) {
      ++(source.parse(*text, field) ? numbers : words);
    }
  });
  // Text that is all digits was stored so for a reason, as postal codes are.
  return words == 0 || words >= numbers;
}

}  // namespace geocluster
