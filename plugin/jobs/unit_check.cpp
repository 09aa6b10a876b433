#include "geocluster/plugin/jobs/unit_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr double kNearlyAll = 0.9;
constexpr double kFarRatio = 10;
constexpr double kFarDeviations = 5;

}  // namespace

void check_units(const Model& model, const RasterLayout& layout, const Statistics& stored,
                 const std::vector<std::uint64_t>& counts, Notes& notes) {
  const auto largest = std::ranges::max_element(counts);
  if (model.preprocessing.metric == Metric::kAngle ||
      static_cast<double>(*largest) < kNearlyAll * static_cast<double>(stored.count)) {
    return;
  }
  const ModelClass& entry = model.classes[static_cast<std::size_t>(largest - counts.begin())];
  double level = 0;
  double class_level = 0;
  bool certain = false;
  for (std::size_t b = 0; b < layout.bands.size(); ++b) {
    const BandUnits& units = layout.bands[b].units;
    const double mean = units.to_input(stored.mean(b));
    const double class_mean = entry.members.mean[b];
    level = std::max(level, std::abs(mean));
    class_level = std::max(class_level, std::abs(class_mean));
    // Every value must be far out, since a little undeclared fill is enough to move the mean.
    const double nearest = units.to_input(
        std::clamp(units.to_stored(class_mean), stored.bands[b].min, stored.bands[b].max));
    certain =
        certain || units.scale != model.bands[b].units.scale ||
        std::abs(nearest - class_mean) > kFarDeviations * std::sqrt(entry.members.covariance[b][b]);
  }
  if (level <= kFarRatio * class_level && class_level <= kFarRatio * level) return;

  const std::string finding = fmt::format(
      "{} seems to be in other units than the model: its values, of about {:.3g}, fall in class "
      "{}, "
      "whose own are about {:.3g}; give both scenes as whole products, or declare the scale with "
      "gdal_translate -a_scale and -a_offset",
      layout.name, level, entry.id, class_level);
  if (certain) throw Error(finding);
  notes.push_back(finding);
}

}  // namespace geocluster
