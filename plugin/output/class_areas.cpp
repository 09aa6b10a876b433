#include "geocluster/plugin/output/class_areas.hpp"

#include <ogr_spatialref.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/grid.hpp"

namespace geocluster {

double ClassAreas::Graticule::pixel_area(std::uint64_t column, std::uint64_t row) const {
  // The area from the equator to a latitude, per radian of longitude (Snyder, 1987, eq. 3-12).
  const auto zone = [&](double latitude) {
    const double sine = std::sin(std::clamp(latitude, -std::numbers::pi / 2, std::numbers::pi / 2));
    const double e = eccentricity;
    const double series =
        sine / (1 - e * e * sine * sine) + (e > 0 ? std::atanh(e * sine) / e : sine);
    return semi_major * semi_major * (1 - e * e) * series / 2;
  };
  const double latitude = radians[3] + (static_cast<double>(column) + 0.5) * radians[4] +
                          (static_cast<double>(row) + 0.5) * radians[5];
  const double span = std::hypot(radians[4], radians[5]);
  return (zone(latitude + span / 2) - zone(latitude - span / 2)) * std::abs(determinant(radians)) /
         span;
}

ClassAreas::ClassAreas(GDALDataset& raster, std::size_t clusters)
    : width_(static_cast<std::uint64_t>(raster.GetRasterXSize())),
      quanta_(std::vector<std::uint64_t>(clusters)) {
  const GdalErrors ignored("");
  // A missing geotransform gives pixels no area, as a degenerate one does.
  GeoTransform transform = geotransform_of(raster).value_or(GeoTransform{});
  const OGRSpatialReference* crs = raster.GetSpatialRef();
  if (crs == nullptr || !std::isnormal(determinant(transform))) return;
  if (crs->IsGeographic() == FALSE) {
    plane_pixel_area_ =
        std::abs(determinant(transform)) * crs->GetLinearUnits() * crs->GetLinearUnits();
    return;
  }
  for (double& term : transform) term *= crs->GetAngularUnits();
  const double radius = crs->GetSemiMajor();
  graticule_ = {transform, radius, crs->GetEccentricity()};
  const double about_the_most = radius * radius * std::abs(determinant(transform)) *
                                static_cast<double>(size_of(raster).pixels());
  quantum_ = about_the_most * 0x1p-62;
}

void ClassAreas::add(const LabeledBlock& block) {
  if (!graticule_) return;
  const bool rotated = graticule_->radians[4] != 0;
  std::vector<std::uint64_t>& quanta = quanta_.local();
  auto label = block.labels.begin();
  for (const IndexRun& run : block.indices) {
    std::uint64_t area = 0;
    for (std::uint64_t i = 0; i < run.count; ++i, ++label) {
      if (i == 0 || rotated) {
        const double exact = graticule_->pixel_area(run.first % width_ + i, run.first / width_);
        area = static_cast<std::uint64_t>(std::llround(exact / quantum_));
      }
      quanta[*label] += area;
    }
  }
}

std::optional<double> ClassAreas::square_meters(std::size_t cluster, std::uint64_t count) const {
  if (plane_pixel_area_) return *plane_pixel_area_ * static_cast<double>(count);
  if (!graticule_) return std::nullopt;
  std::uint64_t total = 0;
  for (const std::vector<std::uint64_t>& quanta : quanta_) total += quanta[cluster];
  return quantum_ * static_cast<double>(total);
}

}  // namespace geocluster
