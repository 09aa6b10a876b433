// Which pixels and bands count, and in what units.

#include <cfloat>
#include <cmath>
#include <tuple>

#include "geocluster/tests/support/formats.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Input : public ProgramTest {
 protected:
  /// Writes in.tif, one row high unless `width` says otherwise.
  Dataset write(GDALDataType type, const Table& pixels, const Arguments& options = {},
                int width = 0) const {
    return write_raster(input_, type, width > 0 ? width : static_cast<int>(pixels.size()), pixels,
                        options);
  }

  const std::string input_ = path("in.tif");
};

TEST_F(Input, EveryRealTypeKeepsItsExtremes) {
  const std::vector<std::tuple<GDALDataType, double, double>> ranges{
      {GDT_Byte, 0, 255},           {GDT_UInt16, 0, 65535},           {GDT_Int16, -32768, 32767},
      {GDT_UInt32, 0, 4294967295},  {GDT_Int32, -0x1p31, 0x1p31 - 1}, {GDT_UInt64, 0, 0x1p51},
      {GDT_Int64, -0x1p51, 0x1p51}, {GDT_Float32, -0x1p24, 0x1p24},   {GDT_Float64, -0.1, 1e15}};
  for (const auto& [type, low, high] : ranges) {
    write(type, {{high}, {low}, {high - 1}, {low}});
    const Map map = classify(input_, {"-k", "3"});
    EXPECT_THAT(map.classes, ElementsAre(3, 1, 2, 1)) << GDALGetDataTypeName(type);
    EXPECT_EQ(map.centers(), (Table{{low}, {high - 1}, {high}}));
  }
}

TEST_F(Input, SignedBytesAreSigned) {
  const GDALDataType int8 = GDALGetDataTypeByName("Int8");
  if (int8 == GDT_Unknown) {
    write(GDT_Byte, {{5}, {255}, {128}}, {"PIXELTYPE=SIGNEDBYTE"});
  } else {
    write(int8, {{5}, {-1}, {-128}});
  }
  EXPECT_EQ(classify(input_, {"--nodata", "-128"}).centers(), (Table{{-1}, {5}}));
}

TEST_F(Input, ComplexSamplesCountByAmplitude) {
  {
    const Dataset dataset = write(GDT_CInt16, Table(4, {0}));
    std::vector<std::int16_t> values{3, 4, 0, -5, -12, 5, 0, 0};
    dataset->GetRasterBand(1)->SetNoDataValue(0);
    dataset->FlushCache();
    ASSERT_EQ(dataset->GetRasterBand(1)->WriteBlock(0, 0, values.data()), CE_None);
  }
  const Map map = classify(input_, {"-k", "2"});
  EXPECT_THAT(map.classes, ElementsAre(1, 1, 2, 0));
  EXPECT_EQ(map.centers(), (Table{{5}, {13}}));
  EXPECT_THAT(map.notes, HasSubstr("amplitude"));
}

TEST_F(Input, NodataInAnyChosenBandCounts) {
  write(GDT_Int16, {{1, -9}, {-9, 2}, {3, 4}, {0, 0}})->GetRasterBand(1)->SetNoDataValue(-9);
  EXPECT_THAT(classify(input_).nodata(), ElementsAre(0, 1));
  EXPECT_THAT(classify(input_, {"-b", "2"}).nodata(), ElementsAre(0));
  EXPECT_THAT(classify(input_, {"--nodata", "4"}).nodata(), ElementsAre(2));
  for (const char* matches_nothing : {"none", "3.5", "65539"}) {
    EXPECT_THAT(classify(input_, {"--nodata", matches_nothing}).nodata(), IsEmpty());
  }
}

TEST_F(Input, FloatNodataMatchesAsItWasStored) {
  write(GDT_Float32, {{0.1}, {-FLT_MAX}, {-3.4e38}, {7}});
  EXPECT_THAT(classify(input_, {"--nodata", "0.1"}).nodata(), ElementsAre(0));
  EXPECT_THAT(classify(input_, {"--nodata", "-3.40282e+38"}).nodata(), ElementsAre(1, 2));
}

TEST_F(Input, NanAndInfinityBecomeNodataAndChangeNothingElse) {
  Table pixels = random_clouds(SampleType::kFloat32, 2500, 3, 1);
  pixels[17][1] = pixels[2001][2] = -9999;
  write(GDT_Float32, pixels, {}, 50)->GetRasterBand(1)->SetNoDataValue(-9999);
  const Map expected = classify(input_);

  pixels[17][1] = NAN;
  pixels[2001][2] = -HUGE_VAL;
  write(GDT_Float32, pixels, {}, 50);
  const Map map = classify(input_);
  EXPECT_THAT(map.nodata(), ElementsAre(17, 2001));
  EXPECT_EQ(map.classes, expected.classes);
  EXPECT_EQ(map.centers(), expected.centers());
  expect_nearest_centers(map, pixels);
}

TEST_F(Input, AMaskAndNodataBothApply) {
  {
    const Dataset dataset = write(GDT_Byte, {{1}, {2}, {3}, {4}});
    dataset->GetRasterBand(1)->SetNoDataValue(1);
    dataset->CreateMaskBand(GMF_PER_DATASET);
    std::vector<std::uint8_t> mask{255, 255, 0, 255};
    ASSERT_EQ(dataset->GetRasterBand(1)->GetMaskBand()->RasterIO(GF_Write, 0, 0, 4, 1, mask.data(),
                                                                 4, 1, GDT_Byte, 0, 0, nullptr),
              CE_None);
  }
  EXPECT_THAT(classify(input_).nodata(), ElementsAre(0, 2));
}

TEST_F(Input, AlphaMasksEvenWhereGdalIgnoresIt) {
  {
    const Dataset dataset =
        write(GDT_Byte, {{1, 1, 1, 1, 255}, {2, 2, 2, 2, 0}, {9, 3, 3, 3, 255}, {4, 4, 4, 4, 128}});
    dataset->GetRasterBand(5)->SetColorInterpretation(GCI_AlphaBand);
    dataset->GetRasterBand(1)->SetNoDataValue(9);
  }
  const Map map = classify(input_);
  EXPECT_THAT(map.nodata(), ElementsAre(1, 2));
  EXPECT_EQ(map.centers(), (Table{{1, 1, 1, 1}, {4, 4, 4, 4}}));
}

TEST_F(Input, NearInfraredMarkedAsAlphaIsData) {
  const Table pixels = read_pixels(sample("naip_rgbn.tif"));
  ASSERT_EQ(write(GDT_Byte, pixels, {}, 300)->GetRasterBand(4)->GetColorInterpretation(),
            GCI_AlphaBand);
  const Map map = classify(input_);
  EXPECT_THAT(map.notes, HasSubstr("band 4 is marked as alpha"));
  EXPECT_EQ(map.centers().front().size(), 4U);
  EXPECT_EQ(map.classes, classify(sample("naip_rgbn.tif")).classes);
}

TEST_F(Input, LargeRastersJudgeAlphaTheSameWay) {
  const auto bands_used = [&](const Arguments& fourth_band) {
    Arguments options{"-outsize", "2100", "2100", "-b", "1", "-b", "2", "-b", "3"};
    options.insert(options.end(), fourth_band.begin(), fourth_band.end());
    options.insert(options.end(), {"-colorinterp_4", "alpha"});
    translate(sample("naip_rgbn.tif"), input_, options);
    return classify(input_).centers().front().size();
  };
  EXPECT_EQ(bands_used({"-b", "4"}), 4U);
  EXPECT_EQ(bands_used({"-b", "4", "-scale_4", "0", "255", "255", "255"}), 3U);
}

TEST_F(Input, ZeroInEveryBandOfASixteenBitImageIsFill) {
  const Table pixels{{0, 0, 0}, {0, 0, 5}, {7, 8, 9}, {0, 0, 0}};
  write(GDT_UInt16, pixels);
  const Map map = classify(input_);
  EXPECT_THAT(map.nodata(), ElementsAre(0, 3));
  EXPECT_THAT(map.notes, HasSubstr("2 pixels are 0 in every band"));
  EXPECT_THAT(classify(input_, {"-b", "1,2"}).nodata(), ElementsAre(0, 3));
  EXPECT_THAT(classify(input_, {"--nodata", "none"}).nodata(), IsEmpty());

  write(GDT_UInt16, pixels)->GetRasterBand(1)->SetNoDataValue(65535);
  EXPECT_THAT(classify(input_).nodata(), IsEmpty());
  write(GDT_Byte, pixels);
  EXPECT_THAT(classify(input_).nodata(), IsEmpty());
  write(GDT_UInt16, {{0, 0}, {1, 2}});
  EXPECT_THAT(classify(input_).nodata(), IsEmpty());
}

TEST_F(Input, InAKnownProductZeroInAnyBandIsFill) {
  for (const char* name :
       {"T29UNU_20221005T115411_B04_10m.tif", "LC08_L1TP_038034_20150818_20200908_02_T1_B4.TIF"}) {
    write_raster(path(name), GDT_UInt16, 3, {{0, 5}, {6, 7}, {8, 0}});
    translate(path(name), path("stack.vrt"), {});
    EXPECT_THAT(classify(path(name), {"-b", "1"}).nodata(), ElementsAre(0, 2));
    EXPECT_THAT(classify(path("stack.vrt")).nodata(), ElementsAre(0, 2));
  }
}

TEST_F(Input, AQualityBandInAStackHasNoSayInFill) {
  const std::string product = "T29UNU_20221005T115411_";
  write_raster(path(product + "B04_20m.tif"), GDT_UInt16, 3, {{0}, {6}, {8}});
  write_raster(path(product + "SCL_20m.tif"), GDT_Byte, 3, {{1}, {0}, {4}});
  const auto band = [&](const std::string& name) {
    return R"(<VRTRasterBand dataType="UInt16"><SimpleSource><SourceFilename>)" +
           path(product + name) + "</SourceFilename></SimpleSource></VRTRasterBand>";
  };
  write_file(path("stack.vrt"), R"(<VRTDataset rasterXSize="3" rasterYSize="1">)" +
                                    band("B04_20m.tif") + band("SCL_20m.tif") + "</VRTDataset>");
  EXPECT_THAT(classify(path("stack.vrt")).nodata(), ElementsAre(0));
}

TEST_F(Input, ANodataValueThatCannotOccurIsNoted) {
  write(GDT_Byte, {{1}, {2}});
  EXPECT_THAT(classify(input_, {"--nodata", "-9999"}).notes, HasSubstr("matches no pixel"));
}

TEST_F(Input, ARasterIsNotCalledConstantBecauseItsSampleIs) {
  Table pixels(10'000, {1});
  pixels[77] = {200};
  write(GDT_Byte, pixels, {}, 100);
  EXPECT_THAT(classify(input_, {"-k", "2", "--sample", "10", "--max-iterations", "0"}).notes,
              HasSubstr("the sample gave only 1 of 2 classes"));
}

TEST_F(Input, DeclaredScaleAndOffsetApply) {
  Table pixels = random_integers(900, 2, 1, 1000, 2);
  {
    const Dataset dataset = write(GDT_Int16, pixels, {}, 30);
    dataset->GetRasterBand(1)->SetScale(0.25);
    dataset->GetRasterBand(2)->SetScale(-2);
    dataset->GetRasterBand(2)->SetOffset(100);
  }
  for (auto& pixel : pixels) pixel = {pixel[0] * 0.25, pixel[1] * -2 + 100};
  expect_nearest_centers(classify(input_), pixels);

  const Table given{{10, -1500}, {200, -20}};
  EXPECT_EQ(
      classify(input_, {"--init-centers", write_csv(given), "--max-iterations", "0"}).centers(),
      given);
}

TEST_F(Input, ElevationDoesNotDrownNdvi) {
  // Elevation is spread evenly. NDVI tells bare ground from forest.
  Table pixels = random_integers(2500, 2, 0, 3000, 3);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i][1] = i % 2 == 0 ? 0.125 : 0.75;
  write(GDT_Float32, pixels, {}, 50);
  const auto follows_ndvi = [](const Map& map) {
    for (std::size_t i = 0; i < map.classes.size(); ++i) {
      if (map.classes[i] != map.classes[i % 2]) return false;
    }
    return map.classes[0] != map.classes[1];
  };

  const Map map = classify(input_, {"-k", "2"});
  EXPECT_TRUE(follows_ndvi(map));
  EXPECT_EQ(map.report["scale"], "standard");
  EXPECT_THAT(map.notes, HasSubstr("standardised"));
  EXPECT_NEAR(map.report["objective"], 2500, 10);  // All of elevation's variance, and no other.
  EXPECT_FALSE(follows_ndvi(classify(input_, {"-k", "2", "--scale", "none"})));
}

TEST_F(Input, AConstantRasterGivesOneClassAndSaysWhy) {
  write(GDT_Float32, Table(100, {0.3, 7}), {}, 10);
  const Map map = classify(input_, {"-k", "5"});
  EXPECT_THAT(map.classes, testing::Each(1));
  EXPECT_EQ(map.report["classes"].size(), 1U);
  EXPECT_EQ(map.report["converged"], true);
  EXPECT_THAT(map.notes, HasSubstr("constant"));
}

TEST_F(Input, MoreThan1024Bands) {
  const Table pixels = random_clouds(SampleType::kUInt16, 400, 1100, 4);
  write(GDT_UInt16, pixels, {}, 20);
  expect_nearest_centers(classify(input_, {"-k", "7"}), pixels);
}

TEST_F(Input, PaletteIndicesNeedToBeAskedFor) {
  classify(sample("naip_rgbn.tif"), {"-k", "6"}, "paletted.tif");
  expect_refusal({path("paletted.tif"), path("out.tif")}, "palette indices");
  expect_nearest_centers(classify(path("paletted.tif"), {"-k", "2", "-b", "1"}),
                         read_pixels(path("paletted.tif")));
}

TEST_F(Input, SubdatasetsAreListedAndCanBeOpened) {
  if (lacks_format_of(".nc")) GTEST_SKIP() << kLacksFormat;
  translate(sample("naip_rgbn.tif"), path("four.nc"), {"-of", "netCDF"});
  const std::string name = "NETCDF:\"" + path("four.nc") + "\":Band2";
  expect_refusal({path("four.nc"), path("out.tif")}, name);
  expect_nearest_centers(classify(name), read_pixels(name));
}

}  // namespace
}  // namespace geocluster::test
