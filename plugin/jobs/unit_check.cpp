#include "geocluster/plugin/jobs/unit_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr double kFarRatio = 10;
constexpr double kFarDeviations = 5;

/// The class whose mean in `band` is nearest to `value`.
const Signature& nearest_class(const Model& model, std::size_t band, double value) {
  const auto gap = [&](const ModelClass& entry) {
    return std::abs(entry.members.mean[band] - value);
  };
  return std::ranges::min_element(model.classes, {}, gap)->members;
}

/// Whether a band's values are of another magnitude than the nearest class's, and none is near it.
bool is_far(const Model& model, std::size_t band, const BandUnits& units,
            const Statistics& stored) {
  const double mean = units.to_input(stored.mean(band));
  const Signature& members = nearest_class(model, band, mean);
  const double own = members.mean[band];
  const auto [low, high] =
      std::minmax({units.to_input(stored.bands[band].min), units.to_input(stored.bands[band].max)});
  const double closest = std::clamp(own, low, high);
  const auto [less, more] = std::minmax({std::abs(mean), std::abs(own)});
  const double variance = members.covariance.empty() ? 0 : members.covariance[band][band];
  return more > kFarRatio * less && std::abs(closest - own) > kFarDeviations * std::sqrt(variance);
}

std::vector<std::size_t> far_bands(const Model& model, const RasterLayout& layout,
                                   const Statistics& stored) {
  std::vector<std::size_t> far;
  if (model.preprocessing.metric == Metric::kAngle) return far;
  for (std::size_t b = 0; b < layout.bands.size(); ++b) {
    if (is_far(model, b, layout.bands[b].units, stored)) far.push_back(b);
  }
  return far;
}

}  // namespace

bool is_in_other_units(const Model& model, const RasterLayout& layout, const Statistics& stored) {
  return stored.count >= kFewestToJudgeUnits &&
         3 * far_bands(model, layout, stored).size() >= layout.bands.size();
}

void check_units(const Model& model, const RasterLayout& layout, const Statistics& stored,
                 Notes& notes) {
  const std::vector<std::size_t> far = far_bands(model, layout, stored);
  if (far.empty()) return;

  const std::size_t b = far.front();
  const double mean = layout.bands[b].units.to_input(stored.mean(b));
  const std::string finding = fmt::format(
      "{} seems to be in other units than the model: its band {} is about {:.3g}, and in the "
      "nearest class {:.3g}; "
      "give both scenes as whole products, or declare the scale with gdal_translate -a_scale and "
      "-a_offset",
      layout.name, layout.bands[b].number, mean, nearest_class(model, b, mean).mean[b]);
  if (is_in_other_units(model, layout, stored)) throw Error(finding);
  notes.push_back(finding);
}

}  // namespace geocluster
