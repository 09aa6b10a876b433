#include "geocluster/plugin/output/membership_raster.hpp"

#include <fmt/format.h>

#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_range_engine.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/painting.hpp"

namespace geocluster {
namespace {

std::vector<std::string> band_names(const Model& model) {
  if (model.classes.size() > MembershipRaster::kMostClasses) {
    throw Error(fmt::format(
        "--memberships holds at most {} classes, and there are {}; keep the largest with -k",
        MembershipRaster::kMostClasses, model.classes.size()));
  }
  std::vector<std::string> names;
  for (const std::size_t j : model.in_order_of_id()) names.push_back(model.classes[j].name);
  return names;
}

}  // namespace

MembershipRaster::MembershipRaster(const RasterTarget& target, const MapGrid& grid,
                                   const Model& model, std::vector<mafia::Rule> rules, Notes& notes)
    : width_(grid.size().width),
      rules_(std::move(rules)),
      order_(model.in_order_of_id()),
      raster_(target, grid, band_names(model), notes) {}

std::vector<std::byte> MembershipRaster::paint(const Window& window,
                                               const LabeledBlock& block) const {
  const std::size_t pixel_bytes = divide_up(order_.size(), 8);
  std::vector<std::byte> pixels(window.size.pixels() * pixel_bytes);
  for (std::size_t band = 0; band < order_.size(); ++band) {
    const std::vector<std::uint8_t> is_member =
        cpu::members_of(order_[band], rules_, block.samples.view());
    for_each_run(window, width_, block.indices, [&](auto pixel, auto sample, auto count) {
      for (std::size_t i = 0; i < count; ++i) {
        pixels[(pixel + i) * pixel_bytes + band / 8] |= std::byte{is_member[sample + i]}
                                                        << band % 8;
      }
    });
  }
  return pixels;
}

}  // namespace geocluster
