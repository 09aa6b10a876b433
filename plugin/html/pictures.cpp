#include "geocluster/plugin/html/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "geocluster/plugin/model/colors.hpp"

namespace geocluster {
namespace {

/// Red, green, blue and alpha.
using Pixel = std::array<std::uint8_t, 4>;

std::vector<int> spread_over(int length, int longest) {
  const double share = std::min(1.0, 1.0 * Pictures::kLongestSide / longest);
  std::vector<int> places(static_cast<std::size_t>(std::ceil(length * share)));
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = static_cast<int>((static_cast<double>(i) + 0.5) * length /
                                 static_cast<double>(places.size()));
  }
  return places;
}

/// With no true colours known, bands from across the spectrum, the last as red.
std::vector<std::size_t> bands_to_show(const RasterLayout& layout) {
  if (const auto& color = layout.true_color) return {color->bands.begin(), color->bands.end()};
  const std::size_t count = layout.bands.size();
  return {count * 2 / 3, count / 3, count / 8};
}

/// From the 2nd to the 98th percentile.
void stretch(const std::vector<float>& values, std::size_t channel, std::vector<Pixel>& pixels) {
  std::vector<float> sorted = values;
  std::erase_if(sorted, [](float value) { return std::isnan(value); });
  if (sorted.empty()) return;
  const auto percentile = [&](std::ptrdiff_t percent) {
    const auto place = sorted.begin() + (std::ssize(sorted) - 1) * percent / 100;
    std::ranges::nth_element(sorted, place);
    return double{*place};
  };
  const double low = percentile(2);
  const double range = percentile(98) - low;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    const double share =
        std::isnormal(range) ? std::clamp((values[i] - low) / range, 0.0, 1.0) : 0.5;
    pixels[i].at(channel) = static_cast<std::uint8_t>(std::lround(255 * std::pow(share, 0.75)));
    pixels[i].back() = 255;
  }
}

std::string to_data_uri(std::vector<Pixel> pixels, std::size_t width) {
  const GdalErrors errors("cannot draw the report's pictures");
  const auto driver = [](const char* name) {
    return GetGDALDriverManager()->GetDriverByName(name);
  };
  const Size size{static_cast<int>(width), static_cast<int>(pixels.size() / width)};
  const Dataset canvas(driver("MEM")->Create("", size.width, size.height, 4, GDT_Byte, nullptr));
  errors.check(canvas != nullptr && driver("PNG") != nullptr);
  errors.check(canvas->RasterIO(GF_Write, 0, 0, size.width, size.height, pixels.data(), size.width,
                                size.height, GDT_Byte, 4, nullptr, 4, 0, 1, nullptr));
  const std::string file = fmt::format("/vsimem/{}.png", fmt::ptr(&canvas));
  Dataset(driver("PNG")->CreateCopy(file.c_str(), canvas.get(), FALSE, to_gdal({"ZLEVEL=3"}).List(),
                                    nullptr, nullptr))
      .reset();
  vsi_l_offset length = 0;
  const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(
      VSIGetMemFileBuffer(file.c_str(), &length, TRUE), VSIFree);
  errors.check(bytes != nullptr);
  const std::unique_ptr<char, decltype(&VSIFree)> text(
      CPLBase64Encode(static_cast<int>(length), bytes.get()), VSIFree);
  return fmt::format("data:image/png;base64,{}", text.get());
}

}  // namespace

Pictures::Pictures(const RasterLayout& layout, bool has_image) : layout_(layout) {
  const auto [width, height] = layout.size();
  columns_ = spread_over(width, std::max(width, height));
  rows_ = spread_over(height, std::max(width, height));
  classes_.resize(columns_.size() * rows_.size(), NAN);
  if (!has_image) return;
  bands_ = bands_to_show(layout);
  channels_.fill(std::vector<float>(classes_.size(), NAN));
}

void Pictures::add(const Patch& map, const Patch& image) {
  const auto within = [](const std::vector<int>& places, int first, int count) {
    const auto position = [&](int place) {
      return static_cast<std::size_t>(std::ranges::lower_bound(places, place) - places.begin());
    };
    return std::pair(position(first), position(first + count));
  };
  const auto value = [](const Patch& patch, std::size_t band, std::size_t i) {
    const SampleView& view = patch.values.view();
    if (patch.valid[i] == 0) return double{NAN};
    return with_type(view.type, [&]<typename T>() -> double { return view.band<T>(band)[i]; });
  };
  const auto [top, bottom] = within(rows_, map.window.y, map.window.size.height);
  const auto [left, right] = within(columns_, map.window.x, map.window.size.width);
  for (std::size_t row = top; row < bottom; ++row) {
    for (std::size_t column = left; column < right; ++column) {
      const std::size_t from = map.position(columns_[column], rows_[row]);
      const std::size_t to = row * columns_.size() + column;
      classes_[to] = value(map, 0, from);
      for (std::size_t c = 0; c < bands_.size(); ++c) {
        channels_.at(c)[to] = static_cast<float>(
            layout_.bands[bands_[c]].units.to_input(value(image, bands_[c], from)));
      }
    }
  }
}

Json Pictures::to_json(const MapLegend& legend) const {
  std::vector<Pixel> pixels(classes_.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (i > 0 && classes_[i] == classes_[i - 1]) {
      pixels[i] = pixels[i - 1];
    } else if (is_map_value(classes_[i])) {
      const auto value = static_cast<MapValue>(classes_[i]);
      const auto [red, green, blue] = legend.describe(value).color.value_or(stand_in_color(value));
      pixels[i] = {red, green, blue, 255};
    }
  }
  Json json{{"map", to_data_uri(pixels, columns_.size())}};
  if (bands_.empty()) return json;
  std::ranges::fill(pixels, Pixel{});
  for (std::size_t c = 0; c < bands_.size(); ++c) stretch(channels_.at(c), c, pixels);
  json.update({{"image", to_data_uri(std::move(pixels), columns_.size())}, {"bands", bands_}});
  return json;
}

}  // namespace geocluster
