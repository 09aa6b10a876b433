#include "geocluster/plugin/input/grid_options.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

std::vector<double> four_numbers(std::string_view text) {
  std::vector<double> numbers = parse_reals(text);
  if (numbers.size() != 4) throw UsageError("expected four numbers");
  return numbers;
}

Window parse_window(std::string_view text) {
  const std::vector<double> n = four_numbers(text);
  const auto is_pixels = [](double v) { return v == std::trunc(v) && std::abs(v) <= kLongestSide; };
  if (!std::ranges::all_of(n, is_pixels) || n[2] < 1 || n[3] < 1) {
    throw UsageError("expected whole numbers of pixels, up to " + std::to_string(kLongestSide) +
                     ", with a width and height of 1 or more");
  }
  return {static_cast<int>(n[0]),
          static_cast<int>(n[1]),
          {static_cast<int>(n[2]), static_cast<int>(n[3])}};
}

/// The left corner comes first. Across the antimeridian, its x is the higher.
Box parse_box(std::string_view text) {
  const std::vector<double> n = four_numbers(text);
  if (n[0] == n[2] || n[1] == n[3]) throw UsageError("the window has no area");
  return {{n[0], std::min(n[1], n[3])}, {n[2], std::max(n[1], n[3])}};
}

void set_resolution(std::string_view text, GridOptions& options) {
  const std::string word = lower_case(text);
  options.coarsest = word == "coarsest" || word == "lowest";
  options.pixel_size.reset();
  if (options.coarsest || word == "finest" || word == "highest") return;
  const std::vector<std::string> sizes = split(text, ',');
  const Point size{parse_real(sizes.front()).value_or(0),
                   std::abs(parse_real(sizes.back()).value_or(0))};
  if (sizes.size() > 2 || size.x <= 0 || !std::isnormal(size.x) || !std::isnormal(size.y)) {
    throw UsageError("expected finest, coarsest, or a pixel size above 0");
  }
  options.pixel_size = size;
}

}  // namespace

OptionTable declare_options(GridOptions& options) {
  return OptionTable{
             {.name = "resolution",
              .aliases = {"-tr"},
              .placeholder = "finest|coarsest|SIZE",
              .label = "Resolution (finest, coarsest, or map units)",
              .help =
                  "The input whose grid the map takes, or a pixel size in that grid's units: one "
                  "number, or two. Default: finest.",
              .value = {.numbers = 2,
                        .set = [&options](auto text) { set_resolution(text, options); }}},
             {.name = "grid",
              .aliases = {"--like"},
              .placeholder = "FILE",
              .label = "Raster whose grid to take",
              .help = "Give the map the extent, pixels and coordinate system of this raster.",
              .value = bind::text(options.like, Subject::kRaster)},
         } +
         declare_window_options(options);
}

OptionTable declare_window_options(GridOptions& options) {
  const auto set_box = [&options](std::string_view text) { options.box = parse_box(text); };
  return {
      {.name = "srcwin",
       .aliases = {"-srcwin", "--window"},
       .placeholder = "X Y WIDTH HEIGHT",
       .label = "Window (x, y, width and height in pixels)",
       .help = "Work only in this window, in pixels of the map's grid.",
       .value = {.numbers = 4,
                 .set = [&options](auto text) { options.window = parse_window(text); }}},
      {.name = "projwin",
       .aliases = {"-projwin"},
       .placeholder = "ULX ULY LRX LRY",
       .label = "Window (map units)",
       .help = "Work only in this window, in map coordinates. It snaps to whole pixels.",
       .value = {.numbers = 4, .set = set_box}},
      {.name = "bbox",
       .placeholder = "XMIN,YMIN,XMAX,YMAX",
       .label = "Extent",
       .help = "Work only in this box, in map coordinates. It snaps to whole pixels.",
       .value = {.subject = Subject::kExtent, .numbers = 4, .set = set_box},
       .prominence = Prominence::kMain},
      {.name = "bbox-crs",
       .aliases = {"-projwin_srs"},
       .placeholder = "CRS",
       .label = "Coordinate system of the extent",
       .help = "Coordinate system of -projwin or --bbox, such as EPSG:4326. Default: the map's.",
       .value = bind::text(options.box_crs, Subject::kCrs)},
  };
}

}  // namespace geocluster
