// A failure gives one message, writes nothing, and leaves earlier outputs as they were.

#include <chrono>
#include <csignal>
#include <thread>

#include "geocluster/tests/support/formats.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

namespace fs = std::filesystem;

class Failure : public ProgramTest {
 protected:
  Failure() { classify(sample("naip_rgbn.tif"), {"-k", "2"}); }

  /// Would replace the earlier map and its report.
  Arguments replacing(const std::string& input, Arguments options = {}) const {
    options.insert(options.end(), {input, map_, "--overwrite", "--report", path("map.json")});
    return options;
  }

  /// Starts a run of many seconds, and returns once it is under way.
  pid_t start_long_run() const {
    Arguments arguments = replacing(scene_, {"-k", "2000", "--restarts", "1000"});
    arguments.insert(arguments.begin(), "classify");
    const pid_t process = start(arguments);
    for (int i = 0; i < 6000 && !output_so_far().contains("50"); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return process;
  }

  const std::string map_ = path("map.tif");
  const std::string scene_ = sample("landsat7_olinda.tif");
};

TEST_F(Failure, AMissingOrUnreadableInput) {
  expect_refusal(replacing(path("absent.tif")), "absent.tif: No such file");
  write_file(path("text.tif"), "not a raster");
  expect_refusal(replacing(path("text.tif")), "not recognized");
}

TEST_F(Failure, ATruncatedInput) {
  const std::vector<std::pair<std::string, Arguments>> files{
      {"plain.tif", {}},
      {"deflate.tif", {"-co", "COMPRESS=DEFLATE", "-co", "TILED=YES"}},
      {"envi.dat", {"-of", "ENVI"}},
      {"image.jpg", {"-b", "1"}},
      {"image.png", {"-b", "1"}},
      {"image.jp2", {"-b", "1"}},
      {"image.img", {}},
      {"image.pix", {}},
      {"image.map", {"-b", "1", "-ot", "Float32", "-of", "PCRaster"}},
      {"classic.nc", {"-b", "1"}}};
  for (const auto& [name, options] : files) {
    if (lacks_format_of(name)) continue;
    translate(scene_, path(name), options);
    fs::resize_file(path(name), fs::file_size(path(name)) * 3 / 4);
    expect_refusal(replacing(path(name)), name);
  }
}

TEST_F(Failure, ANetcdfFileThatLacksItsLastValues) {
  if (lacks_format_of(".nc")) GTEST_SKIP() << kLacksFormat;
  for (const char* version : {"FORMAT=NC", "FORMAT=NC2"}) {
    translate(scene_, path("in.nc"), {"-co", version});
    translate("NETCDF:" + path("in.nc") + ":Band2", path("in.vrt"), {});
    classify(path("in.vrt"));
    fs::resize_file(path("in.nc"), fs::file_size(path("in.nc")) - 4);
    expect_refusal(replacing(path("in.vrt")), "in.nc is truncated");
    fs::remove(path("in.nc"));
  }
}

TEST_F(Failure, ADamagedMaskFile) {
  translate(scene_, path("in.tif"), {});
  write_file(path("in.tif.msk"), "II*");
  expect_refusal(replacing(path("in.tif")), "in.tif.msk");
}

TEST_F(Failure, AnOutputThatHoldsTheInput) {
  if (lacks_format_of(".nc")) GTEST_SKIP() << kLacksFormat;
  translate(scene_, path("in.nc"), {});
  translate("NETCDF:" + path("in.nc") + ":Band1", path("band.vrt"), {});
  translate(scene_, path("in.tif"), {});
  translate(path("in.tif"), path("in.vrt"), {});
  ASSERT_EQ(CPLCopyFile(("/vsizip/" + path("in.zip/a.tif")).c_str(), scene_.c_str()), 0);
  const std::vector<std::pair<std::string, std::string>> cases{
      {path("band.vrt"), "in.nc"},
      {"vrt://" + path("in.vrt") + "?bands=1", "in.tif"},
      {"/vsisubfile/0," + path("in.tif"), "in.tif"},
      {"/vsizip/" + path("in.zip/a.tif"), "in.zip"}};
  for (const auto& [input, output] : cases) {
    expect_refusal({input, path(output), "-of", "GTiff", "--overwrite"}, "also an input");
  }
}

TEST_F(Failure, AVirtualRasterWhoseSourceIsGone) {
  translate(scene_, path("source.tif"), {});
  translate(path("source.tif"), path("virtual.vrt"), {});
  fs::remove(path("source.tif"));
  expect_refusal(replacing(path("virtual.vrt")), "source.tif");
}

TEST_F(Failure, NoValidPixel) {
  write_raster(path("empty.tif"), GDT_Byte, 2, Table(4, {9}))->GetRasterBand(1)->SetNoDataValue(9);
  expect_refusal(replacing(path("empty.tif")), "no valid pixel");
}

TEST_F(Failure, AValueTooLargeToSquare) {
  write_raster(path("huge.tif"), GDT_Float64, 2, {{1}, {-1e300}});
  expect_refusal(replacing(path("huge.tif")), "--nodata -1e+300");
}

TEST_F(Failure, ABadOption) {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"-k", "0"}, "-k 0: expected a whole number from 1 to 65535"},
      {{"-k", "65536"}, "-k 65536"},
      {{"--tolerance", "nan"}, "--tolerance nan"},
      {{"--device", "tpu"}, "auto, cpu, cuda"},
      {{"--memory", "512"}, "such as 512M"},
      {{"--sample", "3"}, "too few for 8 classes"},
      {{"--nodata", "x"}, "--nodata x"},
      {{"-of", "VRT"}, "-of VRT"},
      {{"-co", "COMPRESS=MAGIC"}, "-co COMPRESS=MAGIC"},
      {{"-co", "APPEND_SUBDATASET=YES"}, "written whole"},
      {{"-co", "TILED"}, "NAME=VALUE"},
      {{"--frobnicate"}, "unknown option --frobnicate"},
      {{"-srcwim", "0", "0", "5", "5"}, "unknown option -srcwim"},
      {{"-k", "9-3"}, "a range must rise"},
      {{"-k", "many"}, "a range such as 4-12, or auto"},
      {{"-b", "0"}, "count from 1"},
      {{"-b", "4-2"}, "to a later one"},
      {{"-srcwin", "0", "0", "5"}, "expected four numbers"},
      {{"-srcwin", "0", "0", "5", "-5"}, "width and height"},
      {{"--resolution", "0"}, "a pixel size above 0"},
      {{"--weights", "0,0,0,0,0,0"}, "not all 0"},
      {{"--weights", "1,-1"}, "--weights 1,-1"},
      {{"--pca", "2.5"}, "share of the variance"},
      {{"--pca", "2", "--metric", "angle"}, "cannot be combined"},
      {{"--max-classes", "4"}, "needs --method isodata"},
      {{"--method", "isodata", "--min-classes", "5", "--max-classes", "4"}, "is above"},
      {{"--method", "isodata", "-k", "8", "--max-classes", "4"}, "-k 8 lies outside"},
      {{"--model", "any.json", "-k", "4"}, "-k cannot be used with --model"},
      {{"--reject-confidence", "0.1"}, "needs --label likelihood"},
      {{"--distance", path("far.png")}, "must end in .tif"},
      {{"--save-model", map_ + ".aux.xml"}, "part of the output"},
      {{"--distance", map_}, "is also the output"}};
  for (const auto& [options, cause] : cases) expect_refusal(replacing(scene_, options), cause, 2);
  expect_refusal(replacing(scene_, {"-b", "7"}), "has only 6 band");
  expect_refusal({scene_}, "INPUT... OUTPUT", 2);
}

TEST_F(Failure, CudaWithoutAGpu) {
  expect_refusal(replacing(scene_, {"--device", "cuda"}), "no usable GPU", 1,
                 "export CUDA_VISIBLE_DEVICES=");
}

TEST_F(Failure, AFullDisk) {
  // A limit on the size of files, in blocks of 512 bytes, fails writes as a full disk does.
  for (const char* format : {"GTiff", "COG", "PNG", "ENVI"}) {
    expect_refusal(replacing(scene_, {"-of", format}), "cannot write", 1, "ulimit -f 20");
  }
  // The map fits, but not the sidecar with its legend.
  write_raster(path("tiny.tif"), GDT_Byte, 10, random_integers(100, 9, 1, 255, 1));
  expect_refusal(replacing(path("tiny.tif"), {"-k", "60"}), "cannot write", 1, "ulimit -f 20");
  // The map fits, but not the copy in another format.
  expect_refusal(replacing(scene_, {"-of", "ENVI"}), "cannot write", 1, "ulimit -f 150");
}

TEST_F(Failure, AnExistingOutput) {
  expect_refusal({scene_, map_}, "--overwrite");
  expect_refusal({scene_, path("new.tif"), "--report", path("map.json")}, "--overwrite");
  write_file(path("new.hdr"), "belongs to something else");
  expect_refusal({scene_, path("new.dat"), "-of", "ENVI"}, "new.hdr exists");
}

TEST_F(Failure, AnOutputThatIsAnInput) {
  translate(scene_, path("in.tif"), {});
  translate(path("in.tif"), path("in.vrt"), {});
  translate(path("in.vrt"), path("nested.vrt"), {"-outsize", "50%", "50%", "-r", "average"});
  fs::create_symlink(path("in.tif"), path("link.tif"));
  for (const char* input : {"in.tif", "./in.tif", "link.tif", "in.vrt", "nested.vrt"}) {
    expect_refusal({path(input), path("in.tif"), "--overwrite"}, "also an input");
  }
  translate(scene_, path("envi.dat"), {"-of", "ENVI"});
  expect_refusal({path("envi.dat"), path("envi.bil"), "-of", "ENVI", "--overwrite"},
                 "envi.hdr is also an input");
}

TEST_F(Failure, AnOutputThatCannotBeAFile) {
  expect_refusal({scene_, path("absent/map.tif")}, "No such file or directory");
  fs::create_directory(path("folder"));
  expect_refusal({scene_, path("folder"), "--overwrite"}, "not a plain file");
}

TEST_F(Failure, CtrlCLeavesNothingBehind) {
  const std::string earlier = read_file(map_);
  const std::set<std::string> before = files();
  for (const int signal : {SIGINT, SIGTERM}) {
    const pid_t process = start_long_run();
    kill(process, signal);
    EXPECT_EQ(wait_for(process).status, -signal);
    EXPECT_EQ(files(), before);
    EXPECT_EQ(read_file(map_), earlier);
  }
}

TEST_F(Failure, TheNextRunClearsWhatAKillLeft) {
  const std::string earlier = read_file(map_);
  const std::set<std::string> before = files();
  const pid_t process = start_long_run();
  EXPECT_THAT(run({"classify", scene_, map_, "--overwrite"}).err,
              testing::HasSubstr("another run"));
  kill(process, SIGKILL);
  wait_for(process);
  EXPECT_EQ(read_file(map_), earlier);
  EXPECT_NE(files(), before);
  classify(scene_);
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace geocluster::test
