#include "geocluster/plugin/html/portrait.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/covariance.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/plugin/html/pictures.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostSignatures = 256;
// Classes x bands x bands, and for all pairs, classes x classes x bands x bands x bands.
constexpr std::size_t kMostCovarianceValues = std::size_t{1} << 21;
constexpr double kMostPairWork = 5e10;
// Per entry of a covariance: its sum, its value, and a copy.
constexpr std::size_t kCovarianceBytes = 24;

bool can_separate(std::size_t classes, std::size_t bands) {
  return classes * bands * bands <= kMostCovarianceValues &&
         std::pow(classes, 2) * std::pow(bands, 3) <= kMostPairWork;
}

/// The pixels of `image` that are valid and have one of the sorted `values` in `map`.
LabeledBlock label_pixels(const Patch& map, Patch image, const std::vector<MapValue>& values) {
  const std::vector<double> own = map.values.view().values_of(0);
  std::vector<Label> labels;
  labels.reserve(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    image.valid[i] &= map.valid[i];
    if (image.valid[i] == 0) continue;
    const auto value = static_cast<MapValue>(own[i]);
    const bool repeats = !labels.empty() && values[labels.back()] == value;
    labels.push_back(
        repeats ? labels.back()
                : static_cast<Label>(std::ranges::lower_bound(values, value) - values.begin()));
  }
  return {{}, std::move(labels), valid_samples(std::move(image), 0).samples};
}

Json describe(const std::vector<MapValue>& values, std::vector<Signature> signatures,
              bool with_covariances, const Progress& progress) {
  Json json{{"signatures", Json::array()}};
  for (std::size_t j = 0; j < values.size(); ++j) {
    if (signatures[j].count == 0) continue;
    json["signatures"].push_back({{"id", values[j]}, {"mean", signatures[j].mean}});
  }
  std::erase_if(signatures, [](const Signature& signature) { return signature.count == 0; });
  if (with_covariances && signatures.size() > 1) {
    json["separability"] = jeffries_matusita(std::move(signatures), progress);
  }
  return json;
}

}  // namespace

std::size_t portrait_bytes(std::size_t bands) {
  return Pictures::kBytes +
         std::min(kMostSignatures * bands * bands, kMostCovarianceValues) * kCovarianceBytes;
}

Json portray(const ClassMap& map, const Image& pixels, const Image* image,
             const Progress& progress) {
  const RasterLayout& layout = (image != nullptr ? *image : pixels).layout();
  // Fixed windows, since a filtered image may differ in its last bits from window to window.
  const int rows = static_cast<int>(std::clamp<std::size_t>(4096 / layout.bands.size(), 1, 256));
  const Tiling windows{layout.size(), {256, rows}};
  Pictures pictures(layout, image != nullptr);
  const auto read = [&](std::size_t index) {
    std::pair patches{pixels.read(windows[index]), Patch()};
    if (image != nullptr) patches.second = image->read(windows[index]);
    pictures.add(patches.first, patches.second);
    return patches;
  };

  std::vector<MapValue> values;
  for (const auto& [value, entry] : map.legend.classes) {
    if (entry.count > 0) values.push_back(value);
  }
  Json json = Json::object();
  if (image == nullptr || values.empty() || values.size() > kMostSignatures) {
    parallel_each(windows.count(), [&](std::size_t index) {
      progress.report(static_cast<double>(index) / static_cast<double>(windows.count()));
      read(index);
    });
  } else {
    const auto read_labeled = [&](std::size_t index) {
      auto [classes, bands] = read(index);
      return label_pixels(classes, std::move(bands), values);
    };
    const bool separates = can_separate(values.size(), layout.bands.size());
    json = describe(values,
                    measure_signatures(
                        {layout.type, layout.units(), values.size(), windows.count(), read_labeled},
                        separates, progress),
                    separates, progress);
  }
  json["pictures"] = pictures.to_json(map.legend);
  return json;
}

}  // namespace geocluster
