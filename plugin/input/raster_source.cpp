#include "geocluster/plugin/input/raster_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

namespace geocluster {
namespace {

/// One byte per pixel of a window: 1 or 0.
using Flags = std::vector<std::uint8_t>;

bool contains(const Flags& flags, std::uint8_t flag) {
  return std::memchr(flags.data(), flag, flags.size()) != nullptr;
}

/// Clears the flag of each pixel whose value fails `test`.
template <typename T, typename Test>
void require(std::span<std::uint8_t> flags, const T* values, Test test) {
#pragma omp simd
  for (std::size_t i = 0; i < flags.size(); ++i) {
    flags[i] &= static_cast<std::uint8_t>(test(values[i]));
  }
}

constexpr auto kIsZero = [](auto value) { return value == 0; };
constexpr auto kIsNotZero = [](auto value) { return value != 0; };

template <typename T>
void drop_missing(Flags& valid, const T* values, const std::optional<NodataRange>& nodata) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::floating_point<T>) {
    require(valid, values, [](T value) { return std::abs(value) <= Limits::max(); });
  }
  if (!nodata || nodata->low > Limits::max() || nodata->high < Limits::lowest()) return;
  if (std::integral<T> && nodata->low != std::trunc(nodata->low)) return;
  const auto low = static_cast<T>(std::max<double>(nodata->low, Limits::lowest()));
  const auto high = static_cast<T>(std::min<double>(nodata->high, Limits::max()));
  require(valid, values, [=](T value) { return (value < low) != (value > high); });
}

/// Reads one window, and decides which of its pixels are valid.
template <typename T>
class WindowReader {
 public:
  WindowReader(GDALDataset& dataset, const RasterLayout& layout, const Window& window)
      : dataset_(dataset),
        layout_(layout),
        window_(window),
        errors_(fmt::format("cannot read {}, which may be truncated or damaged", layout.path)),
        samples_(layout.type, layout.bands.size(), window.size.pixels()),
        valid_(window.size.pixels(), 1) {}

  RasterBlock read() && {
    read_features();
    for (const int band : layout_.masked_bands) {
      GDALRasterBand& mask = *dataset_.GetRasterBand(band)->GetMaskBand();
      require(valid_, read_band<std::uint8_t>(mask, GDT_Byte).data(), kIsNotZero);
    }
    if (layout_.alpha) require(valid_, read_other(*layout_.alpha).data(), kIsNotZero);
    const std::uint64_t fill_pixels = drop_fill();
    flush_blocks(dataset_);
    return {compact(), fill_pixels};
  }

 private:
  template <typename Value>
  std::vector<Value> read_band(GDALRasterBand& band, GDALDataType type) const {
    const auto [width, height] = window_.size;
    std::vector<Value> values(valid_.size());
    errors_.check(band.RasterIO(GF_Read, window_.x, window_.y, width, height, values.data(), width,
                                height, type, 0, 0, nullptr));
    return values;
  }

  std::vector<float> read_other(int band) const {
    return read_band<float>(*dataset_.GetRasterBand(band), GDT_Float32);
  }

  void read_values() {
    std::vector<int> numbers = layout_.band_numbers();
    // Asked for several bands, a virtual raster reads whole blocks of its own, however many of its
    // source's lie behind them.
    const std::size_t at_once = layout_.sources.shrink > 1 ? 1 : numbers.size();
    const auto [width, height] = window_.size;
    for (std::size_t b = 0; b < numbers.size(); b += at_once) {
      errors_.check(dataset_.RasterIO(
          GF_Read, window_.x, window_.y, width, height, samples_.band<T>(b), width, height,
          to_gdal(layout_.type), static_cast<int>(at_once), &numbers[b], 0, 0,
          static_cast<GSpacing>(samples_.view().stride) * GSpacing{sizeof(T)}, nullptr));
    }
  }

  void read_features() {
    read_values();
    for (std::size_t b = 0; b < layout_.bands.size(); ++b) {
      const FeatureBand& band = layout_.bands[b];
      const std::span<T> values(samples_.band<T>(b), valid_.size());
      if (band.signed_byte) {
        for (T& value : values) value = static_cast<T>(value > 127 ? value - 256 : value);
      }
      if (band.complex) take_amplitudes(band, values);
      drop_missing(valid_, values.data(), band.complex ? std::nullopt : band.nodata);
    }
  }

  /// A complex value is nodata if its real part is, and its imaginary part is too or is zero.
  void take_amplitudes(const FeatureBand& band, std::span<T> amplitudes) {
    const auto is_nodata = [&](double part) {
      return band.nodata && part >= band.nodata->low && part <= band.nodata->high;
    };
    const auto values =
        read_band<std::complex<double>>(*dataset_.GetRasterBand(band.number), GDT_CFloat64);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double real = values[i].real();
      const double imaginary = values[i].imag();
      amplitudes[i] = static_cast<T>(std::sqrt(real * real + imaginary * imaginary));
      if (is_nodata(real) && (imaginary == 0 || is_nodata(imaginary))) valid_[i] = 0;
    }
  }

  /// The pixels that pass `test` in every band that judges fill.
  Flags in_all_fill_bands(auto test) const {
    Flags flags(valid_.size(), 1);
    for (const int number : layout_.fill.bands) {
      if (!contains(flags, 1)) break;
      const auto chosen = std::ranges::find(layout_.bands, number, &FeatureBand::number);
      if (chosen == layout_.bands.end()) {
        require(flags, read_other(number).data(), test);
      } else {
        const auto b = static_cast<std::size_t>(chosen - layout_.bands.begin());
        require(flags, samples_.view().band<T>(b), test);
      }
    }
    return flags;
  }

  std::uint64_t drop_fill() {
    if (layout_.fill.bands.empty()) return 0;
    const bool any_band = layout_.fill.any_band;
    const Flags flags = any_band ? in_all_fill_bands(kIsNotZero) : in_all_fill_bands(kIsZero);
    const std::uint8_t fill = any_band ? 0 : 1;
    if (!contains(flags, fill)) return 0;
    require(valid_, flags.data(), [fill](std::uint8_t flag) { return flag != fill; });
    return static_cast<std::uint64_t>(std::ranges::count(flags, fill));
  }

  SampleBlock compact() {
    const auto width = static_cast<std::size_t>(window_.size.width);
    std::vector<IndexRun> positions;
    std::vector<IndexRun> indices;
    for (int y = 0; y < window_.size.height; ++y) {
      const std::size_t row = static_cast<std::size_t>(y) * width;
      const std::uint64_t row_index =
          Size{layout_.size.width, window_.y + y}.pixels() + static_cast<std::uint64_t>(window_.x);
      const std::string_view flags(reinterpret_cast<const char*>(&valid_[row]), width);
      for (std::size_t x = flags.find('\1'); x < width; x = flags.find('\1', x)) {
        const std::size_t count = std::min(flags.find('\0', x), width) - x;
        positions.push_back({row + x, count});
        indices.push_back({row_index + x, count});
        x += count;
      }
    }
    samples_.keep(positions);
    return {std::move(samples_), std::move(indices)};
  }

  GDALDataset& dataset_;
  const RasterLayout& layout_;
  Window window_;
  ReadSettings settings_;
  GdalErrors errors_;
  SampleBuffer samples_;
  Flags valid_;
};

}  // namespace

RasterSource::RasterSource(RasterLayout layout, Tiling tiling)
    : layout_(std::move(layout)), tiling_(tiling) {}

RasterBlock RasterSource::read_block(std::size_t block) const {
  Dataset& handle = handles_.local();
  if (!handle) handle = open_raster(layout_.path, layout_.open_options);
  return with_type(layout_.type, [&]<typename T>() {
    return WindowReader<T>(*handle, layout_, tiling_[block]).read();
  });
}

}  // namespace geocluster
