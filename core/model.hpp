#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/features.hpp"
#include "geocluster/core/fit_options.hpp"
#include "geocluster/core/mafia/rule.hpp"
#include "geocluster/core/signatures.hpp"

namespace geocluster {

/// Classes count from 1. 0 is nodata.
using ClassId = std::uint16_t;

/// Red, green and blue.
using Color = std::array<std::uint8_t, 3>;

struct ModelClass {
  ClassId id = 0;
  std::string name{};
  Color color{};
  std::vector<double> center;  ///< See Features.
  Signature members{};         ///< The samples of the fit that are nearest, or that the rule takes.
  mafia::Rule rule{};          ///< In input units.
};

/// Their codes must be exact in float32.
inline constexpr std::size_t kMaxCategories = std::size_t{1} << 20;

/// One of the bands or fields that a model was fitted on.
struct ModelBand {
  int number = 0;  ///< Among all the bands of that input, from 1.
  std::string name;
  std::string role;  ///< Such as red or nir, if it is known.
  BandUnits units;
  std::vector<std::string> categories{};  ///< If it has any, its values are positions among them.

  const std::string& category(double value) const {
    return categories.at(static_cast<std::size_t>(value));
  }
};

/// Where features lie, as the first bands of a model.
enum class LocationKind : std::uint8_t { kNone, kPlane, kSphere };
inline constexpr std::array kLocationNames{"none", "plane", "sphere"};

struct Location {
  LocationKind kind = LocationKind::kNone;
  std::string crs{};  ///< WKT, or empty if it is unknown.

  /// x and y, or a vector from the centre of the Earth.
  std::size_t bands() const {
    return kind == LocationKind::kNone ? 0 : 1 + static_cast<std::size_t>(kind);
  }
};

/// Sets what `steps` must know of the kinds of bands.
void describe_bands(const std::vector<ModelBand>& bands, const Location& location,
                    Preprocessing& steps);

enum class Labeling : std::uint8_t { kNearest, kLikelihood };
inline constexpr std::array kLabelingNames{"nearest", "likelihood"};

/// How a sample gets its class, or none.
struct LabelRule {
  Labeling labeling = Labeling::kNearest;
  std::optional<double> reject_distance;
  std::optional<double> reject_confidence;
};

/// All that labelling needs.
struct Model {
  Method method = Method::kKMeans;
  std::size_t input_bands = 0;  ///< That the fit's input had, chosen or not.
  std::vector<ModelBand> bands;
  Preprocessing preprocessing;
  LabelRule rule;
  std::vector<ModelClass> classes;  ///< In fit order, which settles ties.
  Location location{};

  /// If so, a sample takes the first class whose rule holds it. The last has none, and takes the
  /// unclustered rest.
  bool has_rules() const { return method == Method::kMafia; }
  /// Those rules, for samples that are stored in those units.
  std::vector<mafia::Rule> stored_rules(std::span<const BandUnits> units) const;
  /// Gives a class its members. If they were taken by a rule, their mean is its centre.
  void set_members(std::size_t position, Signature members);

  /// Whether the method adds up squared distances, rather than distances.
  bool sums_squares() const {
    return !is_pairwise(method) || preprocessing.metric == Metric::kSquaredEuclidean;
  }
  /// The point that stands for a class, in input units.
  const std::vector<double>& input_center(const ModelClass& entry) const {
    return preprocessing.projects() ? entry.members.mean : entry.center;
  }
  ClassId largest_id() const;
  /// Positions in `classes`.
  std::vector<std::size_t> in_order_of_id() const;

  /// Numbers and names the classes from dark to bright: by the sum of their input_center(). An
  /// unclustered class comes last.
  void number_classes();
};

}  // namespace geocluster
