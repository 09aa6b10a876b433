// Real files of every awkward kind, from the folder that GEOCLUSTER_TEST_DATA names.

#include <array>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <tuple>

#include "geocluster/plugin/gdal/tiling.hpp"
#include "geocluster/tests/support/formats.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

class AwkwardFiles : public DataTest {
 protected:
  std::string file(const std::string& name) const { return data("awkward/" + name); }

  /// The map must agree with GDAL's own masks and scales, and keep the georeferencing.
  void expect_right_map(const std::string& input, const Arguments& options = {}) const {
    SCOPED_TRACE(input);
    const Map map = classify(input, options);
    const Dataset source = open_raster(input);
    const Window whole{0, 0, size_of(*source)};
    Table pixels(whole.size.pixels());
    std::set<std::size_t> masked;
    for (GDALRasterBand* band : source->GetBands()) {
      if (band->GetColorInterpretation() == GCI_AlphaBand) continue;
      const bool signed_byte = metadata(*band, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
      const std::vector<double> values = read_window(*band, whole);
      std::vector<std::uint8_t> mask(values.size());
      ASSERT_EQ(band->GetMaskBand()->RasterIO(GF_Read, 0, 0, whole.size.width, whole.size.height,
                                              mask.data(), whole.size.width, whole.size.height,
                                              GDT_Byte, 0, 0, nullptr),
                CE_None);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double stored = signed_byte && values[i] > 127 ? values[i] - 256 : values[i];
        pixels[i].push_back(stored * band->GetScale() + band->GetOffset());
        if (mask[i] == 0) masked.insert(i);
      }
    }
    EXPECT_EQ(map.nodata(), std::vector(masked.begin(), masked.end()));
    expect_nearest_centers(map, pixels);
    expect_same_georeferencing(*source);
  }

  void expect_same_georeferencing(GDALDataset& source) const {
    const auto describe = [](GDALDataset& dataset) {
      std::array<double, 6> transform{};
      dataset.GetGeoTransform(transform.data());
      return std::tuple(transform, dataset.GetGCPCount(), dataset.GetSpatialRef() != nullptr,
                        std::string(metadata(dataset, "LINE_NUM_COEFF", "RPC")));
    };
    const Dataset map = open_raster(path("map.tif"));
    EXPECT_EQ(describe(*map), describe(source));
  }
};

TEST_F(AwkwardFiles, MasksAndNodata) {
  for (const char* name : {"alpha_band.tif", "alpha_uint16.tif", "internal_mask.tif",
                           "external_mask.tif", "nan_nodata.tif", "nodata_minus3.4e38.tif"}) {
    expect_right_map(file(name));
  }
  expect_refusal({file("all_nodata.tif"), path("out.tif")}, "no valid pixel");
}

TEST_F(AwkwardFiles, Georeferencing) {
  for (const char* name : {"gcps_only_sar.tif", "rpc.tif", "rotated.tif", "south_up.tif",
                           "envi.bil", "no_georeferencing.tif", "antimeridian_utm.tif"}) {
    expect_right_map(file(name));
  }
}

TEST_F(AwkwardFiles, ScaleAndOffset) { expect_right_map(file("scale_offset_int16.tif")); }

TEST_F(AwkwardFiles, Palettes) {
  for (const char* name : {"paletted.tif", "int8_paletted.tif"}) {
    expect_refusal({file(name), path("out.tif")}, "pass -b 1");
    expect_right_map(file(name), {"-b", "1"});
  }
}

TEST_F(AwkwardFiles, Subdatasets) {
  if (lacks_format_of(".nc")) GTEST_SKIP() << kLacksFormat;
  const std::string name = "NETCDF:\"" + file("subdatasets_packed.nc") + "\":sst";
  expect_refusal({file("subdatasets_packed.nc"), path("out.tif")}, name);
  expect_right_map(name);
}

TEST_F(AwkwardFiles, ComplexSamples) {
  const std::string input = file("complex_slc_gcps.tif");
  const Map map = classify(input);
  const Dataset source = open_raster(input);
  std::vector<std::complex<double>> values(map.classes.size());
  ASSERT_EQ(source->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, 100, 100, values.data(), 100, 100,
                                               GDT_CFloat64, 0, 0, nullptr),
            CE_None);
  Table amplitudes;
  for (std::size_t i = 0; i < values.size(); ++i) {
    amplitudes.push_back({static_cast<float>(std::abs(values[i]))});
    ASSERT_EQ(map.classes[i] == 0, amplitudes[i][0] == 0);
  }
  expect_nearest_centers(map, amplitudes);
  expect_same_georeferencing(*source);
}

}  // namespace
}  // namespace geocluster::test
