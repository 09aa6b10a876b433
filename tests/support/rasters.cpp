#include "geocluster/tests/support/rasters.hpp"

#include <gdal_utils.h>
#include <gtest/gtest.h>
#include <ogr_spatialref.h>

#include <array>

namespace geocluster::test {

Dataset write_raster(const std::string& path, GDALDataType type, int width, const Table& pixels,
                     const std::vector<std::string>& creation_options) {
  const int height = static_cast<int>(pixels.size()) / width;
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      path.c_str(), width, height, static_cast<int>(pixels.front().size()), type,
      to_gdal(creation_options).List()));
  std::array<double, 6> transform{600000, 10, 0, 4300000, 0, -10};
  OGRSpatialReference crs;
  crs.importFromEPSG(32630);
  dataset->SetGeoTransform(transform.data());
  dataset->SetSpatialRef(&crs);

  for (GDALRasterBand* band : dataset->GetBands()) {
    std::vector<double> values(pixels.size());
    const auto b = static_cast<std::size_t>(band->GetBand() - 1);
    for (std::size_t i = 0; i < pixels.size(); ++i) values[i] = pixels[i][b];
    EXPECT_EQ(band->RasterIO(GF_Write, 0, 0, width, height, values.data(), width, height,
                             GDT_Float64, 0, 0, nullptr),
              CE_None);
  }
  return dataset;
}

void translate(const std::string& from, const std::string& to,
               const std::vector<std::string>& options) {
  const Dataset source = open_raster(from);
  GDALTranslateOptions* parsed = GDALTranslateOptionsNew(to_gdal(options).List(), nullptr);
  const Dataset copy(GDALDataset::FromHandle(
      GDALTranslate(to.c_str(), GDALDataset::ToHandle(source.get()), parsed, nullptr)));
  GDALTranslateOptionsFree(parsed);
  EXPECT_NE(copy, nullptr);
}

void warp(const std::string& from, const std::string& to, const std::vector<std::string>& options) {
  const Dataset source = open_raster(from);
  GDALDatasetH handle = GDALDataset::ToHandle(source.get());
  GDALWarpAppOptions* parsed = GDALWarpAppOptionsNew(to_gdal(options).List(), nullptr);
  const Dataset copy(
      GDALDataset::FromHandle(GDALWarp(to.c_str(), nullptr, 1, &handle, parsed, nullptr)));
  GDALWarpAppOptionsFree(parsed);
  EXPECT_NE(copy, nullptr);
}

void stack_virtually(const std::vector<std::string>& files, const std::string& to) {
  GDALBuildVRTOptions* parsed =
      GDALBuildVRTOptionsNew(to_gdal({"-separate", "-resolution", "highest"}).List(), nullptr);
  const Dataset stack(
      GDALDataset::FromHandle(GDALBuildVRT(to.c_str(), static_cast<int>(files.size()), nullptr,
                                           to_gdal(files).List(), parsed, nullptr)));
  GDALBuildVRTOptionsFree(parsed);
  EXPECT_NE(stack, nullptr);
}

std::vector<int> cut(const std::vector<int>& pixels, int width, const Window& window) {
  std::vector<int> part;
  for (std::ptrdiff_t y = window.y; y < window.y + window.size.height; ++y) {
    std::copy_n(pixels.begin() + y * width + window.x, window.size.width, std::back_inserter(part));
  }
  return part;
}

Table read_pixels(const std::string& path) {
  const Dataset dataset = open_raster(path);
  const Size size = size_of(*dataset);
  Table pixels(size.pixels());
  for (GDALRasterBand* band : dataset->GetBands()) {
    const std::vector<double> values = read_window(*band, {0, 0, size});
    for (std::size_t i = 0; i < values.size(); ++i) pixels[i].push_back(values[i]);
  }
  return pixels;
}

std::vector<int> read_classes(const std::string& path) {
  const Dataset dataset = open_raster(path);
  const std::vector<double> values =
      read_window(*dataset->GetRasterBand(1), {0, 0, size_of(*dataset)});
  return {values.begin(), values.end()};
}

}  // namespace geocluster::test
