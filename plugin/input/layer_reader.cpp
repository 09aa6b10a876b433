#include "geocluster/plugin/input/layer_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <span>
#include <utility>

namespace geocluster {
namespace {

using namespace finding;

/// Adds `if_so` or `if_not` to each pixel, by how its value does in `test`.
template <typename T, typename Test>
void mark(std::span<std::uint8_t> findings, const T* values, Test test, std::uint8_t if_so,
          std::uint8_t if_not = 0) {
#pragma omp simd
  for (std::size_t i = 0; i < findings.size(); ++i) findings[i] |= test(values[i]) ? if_so : if_not;
}

constexpr auto kIsZero = [](auto value) { return value == 0; };

/// Returns false, and marks no nodata, if no value of the type can be that.
template <typename T>
bool mark_nodata(Findings& findings, const T* values, const std::optional<NodataRange>& nodata) {
  using Limits = std::numeric_limits<T>;
  if (!nodata || nodata->low > Limits::max() || nodata->high < Limits::lowest()) return false;
  if (std::integral<T> && nodata->low != std::trunc(nodata->low)) return false;
  const auto low = static_cast<T>(std::max<double>(nodata->low, Limits::lowest()));
  const auto high = static_cast<T>(std::min<double>(nodata->high, Limits::max()));
  mark(
      findings, values, [=](T value) { return (value < low) == (value > high); }, kLacksBand,
      kHasBand);
  return true;
}

template <typename T>
class PieceReader {
 public:
  PieceReader(GDALDataset& dataset, const Layer& layer, SampleType type, const Window& window)
      : dataset_(dataset),
        layer_(layer),
        window_(window),
        errors_(
            fmt::format("cannot read {}, which may be truncated or damaged", layer.raster.path)),
        values_(type, layer.bands.size(), window.size.pixels()),
        findings_(window.size.pixels()) {}

  Piece read() && {
    read_features();
    const std::uint8_t missing = layer_.is_mask() ? kOffMask : kUnusable;
    for (const int band : layer_.masked_bands) {
      GDALRasterBand& mask = *dataset_.GetRasterBand(band)->GetMaskBand();
      mark(findings_, read_window<std::uint8_t>(mask, window_, errors_).data(), kIsZero, missing);
    }
    if (layer_.alpha) mark(findings_, read_band<float>(*layer_.alpha).data(), kIsZero, missing);
    if (layer_.screen) apply(*layer_.screen);
    judge_fill();
    flush_blocks(dataset_);
    return {window_, std::move(values_), std::move(findings_)};
  }

 private:
  template <typename Value>
  std::vector<Value> read_band(int number) const {
    return read_window<Value>(*dataset_.GetRasterBand(number), window_, errors_);
  }

  void read_values() {
    std::vector<int> numbers(layer_.bands.size());
    std::ranges::transform(layer_.bands, numbers.begin(), &LayerBand::number);
    // Asked for several bands, a virtual raster reads whole blocks of its own, however many of its
    // source's lie behind them.
    const std::size_t at_once = layer_.raster.sources.shrink > 1 ? 1 : numbers.size();
    const auto [width, height] = window_.size;
    for (std::size_t b = 0; b < numbers.size(); b += at_once) {
      errors_.check(dataset_.RasterIO(
          GF_Read, window_.x, window_.y, width, height, values_.band<T>(b), width, height,
          to_gdal(values_.view().type), static_cast<int>(at_once), &numbers[b], 0, 0,
          static_cast<GSpacing>(values_.view().stride) * GSpacing{sizeof(T)}, nullptr));
    }
  }

  void read_features() {
    read_values();
    bool one_is_never_nodata = false;
    for (std::size_t b = 0; b < layer_.bands.size(); ++b) {
      const LayerBand& band = layer_.bands[b];
      const std::span<T> values(values_.band<T>(b), findings_.size());
      if (band.signed_byte) {
        for (T& value : values) value = static_cast<T>(value > 127 ? value - 256 : value);
      }
      if (band.complex) {
        take_amplitudes(band, values);
      } else if (!mark_nodata(findings_, values.data(), band.nodata)) {
        one_is_never_nodata = true;
      }
      if constexpr (std::floating_point<T>) {
        const auto is_finite = [](T x) { return std::abs(x) <= std::numeric_limits<T>::max(); };
        mark(findings_, values.data(), is_finite, 0, kUnusable);
      }
    }
    if (one_is_never_nodata) {
      for (std::uint8_t& finding : findings_) finding |= kHasBand;
    }
  }

  /// A complex value is nodata if its real part is, and its imaginary part is too or is zero.
  void take_amplitudes(const LayerBand& band, std::span<T> amplitudes) {
    const auto is_nodata = [&](double part) { return band.nodata && band.nodata->holds(part); };
    const auto values = read_band<std::complex<double>>(band.number);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double real = values[i].real();
      const double imaginary = values[i].imag();
      amplitudes[i] = static_cast<T>(std::sqrt(real * real + imaginary * imaginary));
      const bool missing = is_nodata(real) && (imaginary == 0 || is_nodata(imaginary));
      findings_[i] |= missing ? kLacksBand : kHasBand;
    }
  }

  void apply(const Screen& screen) {
    if (screen.kind == Screen::Kind::kMask) {
      const NodataRange nodata = screen.band.nodata.value_or(NodataRange{});
      const auto is_off = [=](double v) { return v == 0 || std::isnan(v) || nodata.holds(v); };
      return mark(findings_, read_band<double>(screen.band.number).data(), is_off, kOffMask);
    }
    const auto codes = read_band<std::uint16_t>(screen.band.number);
    if (screen.kind == Screen::Kind::kSceneClasses) {
      // No data, defective, cloud shadow, medium and high cloud, and cirrus.
      const auto is_cloud = [](int c) { return c <= 1 || c == 3 || (c >= 8 && c <= 10); };
      mark(findings_, codes.data(), is_cloud, kCloud);
    } else {
      // Fill, dilated cloud, cirrus, cloud and shadow.
      mark(findings_, codes.data(), [](int bits) { return (bits & 0b11111) != 0; }, kCloud);
    }
  }

  void judge_fill() {
    const FillRule& fill = layer_.fill;
    const bool any_band = fill.scope == FillRule::Scope::kAnyBand;
    const std::uint8_t if_zero = any_band ? kFill : 0;
    const std::uint8_t if_not = any_band ? 0 : kNotZero;
    for (const int number : fill.bands) {
      const auto chosen = std::ranges::find(layer_.bands, number, &LayerBand::number);
      if (chosen == layer_.bands.end()) {
        mark(findings_, read_band<float>(number).data(), kIsZero, if_zero, if_not);
      } else {
        const T* values = values_.band<T>(static_cast<std::size_t>(chosen - layer_.bands.begin()));
        mark(findings_, values, kIsZero, if_zero, if_not);
      }
      if (all_have(findings_, if_zero | if_not)) break;
    }
    if (fill.bands.empty() || fill.scope != FillRule::Scope::kAllBands) return;
    for (std::uint8_t& found : findings_) found ^= (found & kNotZero) != 0 ? kNotZero : kFill;
  }

  GDALDataset& dataset_;
  const Layer& layer_;
  Window window_;
  ReadSettings settings_;
  GdalErrors errors_;
  SampleBuffer values_;
  Findings findings_;
};

}  // namespace

void add_findings(std::span<const std::uint8_t> more, std::span<std::uint8_t> findings) {
#pragma omp simd
  for (std::size_t i = 0; i < findings.size(); ++i) findings[i] |= more[i];
}

bool all_have(const Findings& findings, std::uint8_t bits) {
  if ((findings.front() & bits) == 0) return false;
  std::uint8_t least = bits;
  for (const std::uint8_t own : findings) least = std::min<std::uint8_t>(least, own & bits);
  return least != 0;
}

Piece read_piece(GDALDataset& dataset, const Layer& layer, SampleType type, const Window& window) {
  return with_type(
      type, [&]<typename T>() { return PieceReader<T>(dataset, layer, type, window).read(); });
}

Piece draw_piece(const AreaMask& area, const Window& window) {
  Findings findings(window.size.pixels());
  mark(findings, area.burn(window).data(), kIsZero, kOffMask);
  return {window, {}, std::move(findings)};
}

std::uint8_t finding_outside(const Layer& layer) {
  if (layer.is_mask()) return kOffMask;
  return layer.bands.empty() ? 0 : kUnusable;
}

}  // namespace geocluster
