// Products as they are downloaded, and bands by name.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "geocluster/tests/support/formats.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

namespace fs = std::filesystem;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

std::string band_names(const Map& map) {
  std::vector<std::string> names;
  for (const auto& band : map.report["bands"]) names.push_back(band["name"]);
  return fmt::to_string(fmt::join(names, " "));
}

/// Every band covers 120 x 60 m. Its left half has one value, and its right half another.
class Products : public ProgramTest {
 protected:
  void write_band(const std::string& name, int resolution, double left, double right) const {
    const auto width = static_cast<std::size_t>(120 / resolution);
    write_raster(path("band.tif"), GDT_UInt16, 120 / resolution,
                 make_table(width * width / 2, 1, [&](std::size_t i, std::size_t) {
                   return i % width < width / 2 ? left : right;
                 }));
    fs::create_directories(fs::path(path(name)).parent_path());
    Arguments options{"-a_ullr", "600000", "4300000", "600120", "4299940"};
    if (name.ends_with(".jp2")) {
      options.insert(options.end(), {"-co", "REVERSIBLE=YES", "-co", "QUALITY=100"});
    }
    translate(path("band.tif"), path(name), options);
    fs::remove(path("band.tif"));
  }

  /// Returns the folder's name.
  std::string write_sentinel2(bool with_offsets) const {
    const std::string safe = "S2B_MSIL2A_20230823T095559_N0509_R122_T30SXH_20230823T124759.SAFE";
    const auto add = [&](const char* band, int resolution, double left, double right) {
      write_band(fmt::format("{0}/GRANULE/L2A/IMG_DATA/R{1}m/T30SXH_20230823T095559_{2}_{1}m.jp2",
                             safe, resolution, band),
                 resolution, left, right);
    };
    const double shift = with_offsets ? 1000 : 0;
    for (const char* band : {"B02", "B03", "B04", "B08", "AOT", "TCI"}) {
      add(band, 10, 500 + shift, 3000 + shift);
    }
    for (const char* band : {"B05", "B06", "B07", "B8A", "B11", "B12"}) {
      add(band, 20, 600 + shift, 4000 + shift);
    }
    add("B02", 20, 1, 1);
    add("B01", 60, 0, 1200);
    add("SCL", 20, 4, 9);
    write_band(safe + "/GRANULE/L2A/QI_DATA/MSK_DETFOO_B02.jp2", 10, 1, 1);

    std::string offsets;
    for (int id = 0; with_offsets && id < 13; ++id) {
      offsets += fmt::format(R"(<BOA_ADD_OFFSET band_id="{}">-1000</BOA_ADD_OFFSET>)", id);
    }
    write_file(path(safe + "/MTD_MSIL2A.xml"), fmt::format(R"(<?xml version="1.0"?>
      <n1:Level-2A_User_Product xmlns:n1="urn:psd"><n1:General_Info><Product_Image_Characteristics>
        <QUANTIFICATION_VALUES_LIST><BOA_QUANTIFICATION_VALUE unit="none">10000</BOA_QUANTIFICATION_VALUE>
        </QUANTIFICATION_VALUES_LIST><BOA_ADD_OFFSET_VALUES_LIST>{}</BOA_ADD_OFFSET_VALUES_LIST>
      </Product_Image_Characteristics></n1:General_Info></n1:Level-2A_User_Product>)",
                                                           offsets));
    return safe;
  }

  /// Returns the metadata file's name. `kind` is SR_ for Level 2.
  std::string write_landsat(const std::string& scene, const std::string& kind,
                            const std::vector<int>& bands) const {
    const std::string stem = "landsat/" + scene + '_';
    std::string level1;
    std::string level2;
    for (const int band : bands) {
      write_band(fmt::format("{}{}B{}.TIF", stem, kind, band), band == 8 ? 15 : 30, 8000, 20000);
      level1 += fmt::format(
          "  REFLECTANCE_MULT_BAND_{0} = 2.0000E-05\r\n  REFLECTANCE_ADD_BAND_{0} = -0.100000\r\n",
          band);
      level2 += fmt::format(
          "  REFLECTANCE_MULT_BAND_{0} = 2.75e-05\r\n  REFLECTANCE_ADD_BAND_{0} = -0.2\r\n", band);
    }
    write_band(stem + "QA_PIXEL.TIF", 30, 21824, 22280);
    write_band(stem + "QA_RADSAT.TIF", 30, 0, 0);
    write_file(
        path(stem + "MTL.txt"),
        "GROUP = LEVEL2_SURFACE_REFLECTANCE_PARAMETERS\r\n" + level2 +
            "GROUP = LEVEL2_SURFACE_TEMPERATURE_PARAMETERS\r\n TEMPERATURE_MULT_BAND_ST_B10 = "
            "0.00341802\r\n"
            " TEMPERATURE_ADD_BAND_ST_B10 = 149.0\r\nGROUP = LEVEL1_RADIOMETRIC_RESCALING\r\n" +
            level1 + "END\r\n");
    return stem + "MTL.txt";
  }

  void pack(const std::string& command) const {
    // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): no other thread runs
    ASSERT_EQ(std::system(fmt::format("cd '{}' && {}", path(""), command).c_str()), 0);
  }
};

TEST_F(Products, Sentinel2GivesItsTenBandsInReflectanceHoweverItIsNamed) {
  if (lacks_format_of(".jp2")) GTEST_SKIP() << kLacksFormat;
  const std::string safe = write_sentinel2(true);
  pack("python3 -m zipfile -c download.zip " + safe);
  for (const std::string& name :
       {safe, safe + '/', safe + "/MTD_MSIL2A.xml", std::string("download.zip")}) {
    const Map map = classify(path(name));
    EXPECT_EQ(band_names(map), "B02 B03 B04 B05 B06 B07 B08 B8A B11 B12");
    EXPECT_EQ(map.classes.size(), 12U * 6);
    EXPECT_EQ(map.report["samples"], 12 * 6);
    EXPECT_NEAR(map.centers()[0][0], 0.05, 1e-12);
    EXPECT_NEAR(map.centers()[1][9], 0.4, 1e-12);
  }
  expect_refusal({path("download.zip"), path("download.zip"), "-of", "GTiff", "--overwrite"},
                 "also an input");
  fs::resize_file(path("download.zip"), 9000);
  expect_refusal({path("download.zip"), path("out.tif")}, "truncated");
}

TEST_F(Products, AModelCarriesOverTheChangeOfSentinel2sOffset) {
  if (lacks_format_of(".jp2")) GTEST_SKIP() << kLacksFormat;
  const Map before = classify(path(write_sentinel2(false)), {"--save-model", path("model.json")});
  const Map after = classify(path(write_sentinel2(true)), {"--model", path("model.json")});
  EXPECT_EQ(after.classes, before.classes);
  EXPECT_NEAR(after.report["objective"], 0, 1e-20);
}

TEST_F(Products, Sentinel2sBandsAndCloudsCanBeChosen) {
  if (lacks_format_of(".jp2")) GTEST_SKIP() << kLacksFormat;
  const std::string safe = path(write_sentinel2(true));
  const Map coarse = classify(safe, {"-b", "b11,B12"});
  EXPECT_EQ(coarse.classes.size(), 6U * 3);
  EXPECT_EQ(band_names(classify(safe, {"-b", "red,B5-B7,2"})), "B04 B05 B06 B07 B02");
  EXPECT_EQ(classify(safe, {"-b", "B01,B02"}).report["dropped"]["fill"], 36);
  const Map clear = classify(safe, {"--mask-clouds"});
  EXPECT_EQ(clear.report["dropped"]["clouds"], 36);
  EXPECT_THAT(cut(clear.classes, 12, {5, 0, {2, 1}}), ElementsAre(1, 0));
  expect_refusal({safe, path("out.tif"), "-b", "B10"}, "these names: B01, B02");

  write_file(safe + "/MTD_MSIL2A.xml", "<Level-2A_User_Product/>");
  expect_refusal({safe, path("out.tif")}, "no usable QUANTIFICATION_VALUE");
}

TEST_F(Products, LandsatLevel2UsesItsOwnScaleNotLevel1s) {
  const std::string scene = "LC09_L2SP_199033_20230823_20230825_02_T1";
  const std::string metadata = write_landsat(scene, "SR_", {1, 2, 3, 4, 5, 6, 7});
  write_band("landsat/" + scene + "_ST_B10.TIF", 30, 40000, 45000);
  pack("cd landsat && tar -cf ../download.tar *");
  for (const std::string& name : {metadata, std::string("landsat"), std::string("download.tar")}) {
    const Map map = classify(path(name));
    EXPECT_EQ(band_names(map), "SR_B1 SR_B2 SR_B3 SR_B4 SR_B5 SR_B6 SR_B7");
    EXPECT_THAT(map.centers()[1], testing::Each(DoubleNear(0.35, 1e-12)));
  }
  EXPECT_THAT(classify(path(metadata), {"-b", "B10"}).centers()[0],
              ElementsAre(DoubleNear(285.7208, 1e-9)));
  EXPECT_THAT(classify(path(metadata), {"--mask-clouds"}).nodata(), ElementsAre(2, 3, 6, 7));

  write_landsat("LC09_L2SP_199033_20230908_20230910_02_T1", "SR_", {1});
  expect_refusal({path("landsat"), path("out.tif")}, "holds 2 products");
  EXPECT_EQ(classify(path(metadata)).report["bands"].size(), 7U);
}

TEST_F(Products, LandsatLevel1LeavesOutThermalAndPanchromatic) {
  const std::string metadata =
      write_landsat("LE07_L1TP_199033_20020823_20200916_02_T1", "", {1, 2, 3, 4, 5, 6, 7, 8});
  const Map map = classify(path(metadata));
  EXPECT_EQ(band_names(map), "B1 B2 B3 B4 B5 B7");
  EXPECT_EQ(map.classes.size(), 4U * 2);
  EXPECT_THAT(map.centers()[1], testing::Each(DoubleNear(0.3, 1e-12)));
  EXPECT_EQ(band_names(classify(path(metadata), {"-b", "red,nir"})), "B3 B4");
}

TEST_F(Products, AModelFindsTheSameWavelengthsOnAnotherSensor) {
  const std::string old =
      write_landsat("LT05_L2SP_199033_20020823_20200916_02_T1", "SR_", {1, 2, 3, 4, 5, 7});
  const std::string recent =
      write_landsat("LC08_L2SP_199033_20230823_20230825_02_T1", "SR_", {1, 2, 3, 4, 5, 6, 7});
  classify(path(old), {"--save-model", path("old.json")});
  EXPECT_EQ(band_names(classify(path(recent), {"--model", path("old.json")})),
            "SR_B2 SR_B3 SR_B4 SR_B5 SR_B6 SR_B7");
  classify(path(recent), {"--save-model", path("recent.json")});
  expect_refusal({path(old), path("out.tif"), "--model", path("recent.json")}, "SR_B1 (coastal)");
}

TEST_F(Products, MissingBandsAreNamedAndNoFileOfAProductIsReplaced) {
  const std::string scene = "LC08_L2SP_199033_20230823_20230825_02_T1";
  const std::string metadata = path(write_landsat(scene, "SR_", {1, 2, 3, 4, 6}));
  EXPECT_THAT(classify(metadata).notes, HasSubstr("lacks B5, B7"));
  expect_refusal({metadata, path("landsat/" + scene + "_QA_RADSAT.TIF"), "--overwrite"},
                 "also an input");
}

TEST_F(Products, QualityBandsAreFeaturesOnlyOnRequest) {
  Arguments files;
  for (const char* band : {"B02", "B03", "SCL", "TCI", "AOT"}) {
    files.push_back(path(fmt::format("bands/x_{}_20m.tif", band)));
    write_band(fmt::format("bands/x_{}_20m.tif", band), 20, 4, 9);
  }
  stack_virtually(files, path("stack.vrt"));
  const Map map = classify(files[0], {files.begin() + 1, files.end()});
  EXPECT_EQ(band_names(map), "B02 B03");
  EXPECT_THAT(map.notes, HasSubstr("left out SCL, TCI, AOT"));
  EXPECT_EQ(band_names(classify(path("bands"))), "B02 B03");
  EXPECT_EQ(classify(path("stack.vrt"), {"--mask-clouds"}).report["samples"], 9);
  EXPECT_EQ(band_names(classify(path("stack.vrt"), {"-b", "1,SCL"})), "B02 SCL");
  EXPECT_EQ(band_names(classify(files[2])), "SCL");
  expect_refusal({files[0], path("out.tif"), "--mask-clouds"}, "no SCL or QA_PIXEL");
  expect_refusal({files[0], path("out.tif"), "--mask", files[2]}, "--mask-clouds");

  write_band("bands/y_B02_20m.tif", 20, 1, 2);
  expect_refusal({path("bands"), path("out.tif")}, "holds band B02 twice");
}

TEST_F(Products, NamesThatOnlyResembleAProductsMeanNothing) {
  for (const char* name : {"tmp.tif", "cld.tif", "MOD09A1.sur_refl_b04.tif"}) {
    write_band(name, 20, 4, 9);
  }
  EXPECT_EQ(band_names(classify(path("tmp.tif"), {path("cld.tif")})), "tmp cld");
  EXPECT_EQ(classify(path("MOD09A1.sur_refl_b04.tif")).report["bands"][0]["role"], "");
  pack("python3 -m zipfile -c one.zip tmp.tif");
  EXPECT_EQ(classify("/vsizip/" + path("one.zip")).classes, classify(path("tmp.tif")).classes);
}

TEST_F(Products, VariablesOfANetcdfFileStack) {
  if (lacks_format_of(".nc")) GTEST_SKIP() << kLacksFormat;
  const std::string scene = sample("naip_rgbn.tif");
  translate(scene, path("four.nc"), {"-of", "netCDF"});
  const Map map = classify(path("four.nc"), {"--subdataset", "Band4,Band2"});
  EXPECT_EQ(map.classes, classify(scene, {"-b", "4,2"}).classes);
  expect_refusal({path("four.nc"), path("out.tif"), "--subdataset", "rain"}, "has only these");
  expect_refusal({scene, path("out.tif"), "--subdataset", "rain"}, "no input has it");
}

}  // namespace
}  // namespace geocluster::test
