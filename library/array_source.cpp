#include "geocluster/library/array_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <ranges>

#include "geocluster/core/error.hpp"
#include "geocluster/cuda/foreign_memory.hpp"
#include "geocluster/plugin/input/band_choice.hpp"
#include "geocluster/plugin/input/windows.hpp"

namespace geocluster {
namespace {

/// The alternatives of Values follow the order of SampleType.
SampleType type_of(const Samples& samples) {
  return static_cast<SampleType>(samples.values.index());
}

int count_of(const Samples& samples) {
  const std::size_t values = std::visit([](auto all) { return all.size(); }, samples.values);
  if (samples.bands == 0 || samples.bands > kMaxBands) {
    throw UsageError(fmt::format("samples must have from 1 to {} bands", kMaxBands));
  }
  if (values % samples.bands != 0) {
    throw UsageError(
        fmt::format("{} values are no whole number of samples of {} bands", values, samples.bands));
  }
  const std::size_t count = values / samples.bands;
  if (count == 0 || count > kLongestSide) {
    throw UsageError(
        fmt::format("there are {} samples, but must be from 1 to {}", count, kLongestSide));
  }
  return static_cast<int>(count);
}

BandChoice choose_bands(std::size_t bands, const std::vector<double>& weights, const Model* model) {
  BandChoice choice;
  if (model != nullptr && model->input_bands == bands) {
    for (const ModelBand& band : model->bands) {
      choice.features.push_back(static_cast<std::size_t>(band.number - 1));
    }
  } else {
    choice.features.assign_range(std::views::iota(0UZ, bands));
  }
  if (model != nullptr && (choice.features.size() != model->bands.size() ||
                           std::ranges::max(choice.features) >= bands)) {
    throw Error(fmt::format("the model has {} band(s), but the samples have {}",
                            model->bands.size(), bands));
  }
  apply_weights(weights, choice);
  return choice;
}

/// Consecutive samples in host memory.
template <typename T>
struct Part {
  const T* first = nullptr;
  std::size_t sample_step = 1;
  std::size_t band_step = 1;
  std::unique_ptr<T[]> copy{};  ///< If they came from a GPU.
};

template <typename T>
Part<T> fetch(std::span<const T> values, const Samples& samples, std::size_t first,
              std::size_t count) {
  const bool by_band = samples.order == Order::kByBand;
  Part<T> part{.sample_step = by_band ? 1 : samples.bands,
               .band_step = by_band ? values.size() / samples.bands : 1};
  part.first = values.data() + first * part.sample_step;
  if (samples.memory == Memory::kHost) return part;

  const std::size_t row_bytes = count * part.sample_step * sizeof(T);
  part.copy = std::make_unique_for_overwrite<T[]>(count * samples.bands);
  cuda::download_rows({reinterpret_cast<const std::byte*>(part.first), part.band_step * sizeof(T)},
                      {reinterpret_cast<std::byte*>(part.copy.get()), row_bytes},
                      by_band ? samples.bands : 1, row_bytes);
  part.first = part.copy.get();
  if (by_band) part.band_step = count;
  return part;
}

template <typename T>
void find_missing(std::span<const T> band, std::optional<double> nodata, Findings& findings) {
  if (std::is_integral_v<T> && !nodata) return;
  const double given = nodata.value_or(std::numeric_limits<double>::quiet_NaN());
  const double missing = std::is_same_v<T, float> ? static_cast<float>(given) : given;
  std::uint8_t* found = findings.data();
  for (std::size_t i = 0; i < band.size(); ++i) {
    const double value = band[i];
    found[i] |= !std::isfinite(value) || value == missing ? finding::kUnusable : std::uint8_t{0};
  }
}

}  // namespace

RasterLayout describe_array(const Samples& samples, const std::vector<double>& weights,
                            const Model* model) {
  RasterLayout layout;
  layout.name = "the array";
  layout.grid.whole.size = layout.grid.window.size = {count_of(samples), 1};
  layout.type = type_of(samples);
  layout.input_bands = samples.bands;
  const BandChoice choice = choose_bands(samples.bands, weights, model);
  for (const auto [band, weight] : std::views::zip(choice.features, choice.weights)) {
    FeatureBand& own = layout.bands.emplace_back();
    own.number = static_cast<int>(band + 1);
    own.weight = weight;
  }
  plan_windows(layout);
  return layout;
}

ArraySource::ArraySource(const Samples& samples, const RasterLayout& layout,
                         std::optional<double> nodata)
    : samples_(samples), layout_(layout), nodata_(nodata) {
  if (samples.memory == Memory::kGpu) {
    std::visit([](auto values) { cuda::await_foreign_memory(values.data()); }, samples.values);
  }
}

RasterBlock ArraySource::read_block(std::size_t block) const {
  const Window window = layout_.tiling[block];
  const std::size_t count = window.size.pixels();
  SampleBuffer buffer(layout_.type, layout_.bands.size(), count);
  Findings findings(count);
  const auto read = [&]<typename T>(std::span<const T> values) {
    const Part<T> part = fetch(values, samples_, static_cast<std::size_t>(window.x), count);
    for (std::size_t b = 0; b < layout_.bands.size(); ++b) {
      const T* from =
          part.first + static_cast<std::size_t>(layout_.bands[b].number - 1) * part.band_step;
      T* to = buffer.band<T>(b);
      for (std::size_t i = 0, step = part.sample_step; i < count; ++i) to[i] = from[i * step];
      find_missing<T>({to, count}, nodata_, findings);
    }
  };
  std::visit(read, samples_.values);
  RasterBlock result;
  result.valid = keep_valid(std::move(buffer), findings, window, layout_, result.dropped);
  return result;
}

}  // namespace geocluster
