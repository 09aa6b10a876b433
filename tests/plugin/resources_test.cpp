// Budgets, devices and sizes.

#include <gdal_rat.h>

#include <regex>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/plugin/input/windows.hpp"
#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/jobs/device_choice.hpp"
#include "geocluster/plugin/jobs/memory_plan.hpp"
#include "geocluster/plugin/jobs/usable_memory.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using Resources = ProgramTest;

RasterLayout ten_bands(Size size) {
  RasterLayout layout;
  layout.grid.window.size = size;
  layout.type = SampleType::kUInt16;
  layout.bands.resize(10);
  Layer& layer = layout.layers.emplace_back();
  layer.bands.resize(10);
  layer.raster.grid.size = size;
  layer.raster.sources.block = {512, 512};
  layer.raster.first_band_bytes = 20;
  plan_windows(layout);
  return layout;
}

Workload default_plan(const RasterLayout& layout) {
  const std::size_t bands = layout.bands.size();
  return workload_of({}, {}, plan_fit({}, layout.size().pixels(), bands), bands);
}

TEST_F(Resources, MoreThan2To31PixelsAreCountedRight) {
  // Zero, but for a corner of 100 x 100 at the far end.
  write_raster(path("one.tif"), GDT_Byte, 1, {{200}});
  write_file(path("vast.vrt"), R"(<VRTDataset rasterXSize="47000" rasterYSize="47000">
    <VRTRasterBand dataType="Byte"><SimpleSource>
      <SourceFilename relativeToVRT="1">one.tif</SourceFilename>
      <SrcRect xOff="0" yOff="0" xSize="1" ySize="1"/>
      <DstRect xOff="46900" yOff="46900" xSize="100" ySize="100"/>
    </SimpleSource></VRTRasterBand></VRTDataset>)");
  const Outcome outcome = run({"classify", "-k", "2", "--memory", "128M", path("vast.vrt"),
                               path("map.tif"), "--report", path("map.json")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  const auto report = nlohmann::json::parse(read_file(path("map.json")));
  EXPECT_EQ(report["samples"], 2'209'000'000);
  EXPECT_EQ(report["classes"][0]["count"], 2'208'990'000);
  EXPECT_EQ(report["classes"][1]["count"], 10'000);
  const Dataset map = open_raster(path("map.tif"));
  EXPECT_EQ(map->GetRasterBand(1)->GetDefaultRAT()->GetValueAsDouble(0, 1), 2'208'990'000);
  EXPECT_THAT(read_window(*map->GetRasterBand(1), {46899, 46999, {2, 1}}),
              testing::ElementsAre(1, 2));
}

TEST_F(Resources, ABlockBeyondTheBudgetIsRefusedWithABudgetThatWorks) {
  translate(sample("sentinel2_ireland.tif"), path("one_block.tif"),
            {"-outsize", "2048", "2048", "-co", "TILED=YES", "-co", "BLOCKXSIZE=2048", "-co",
             "BLOCKYSIZE=2048"});
  const Arguments arguments{path("one_block.tif"), path("map.tif"), "--memory", "16M"};
  expect_refusal(arguments, "blocks of 2048 x 2048");

  const std::string message = run({"classify", arguments[0], arguments[1], "--memory", "16M"}).err;
  std::smatch needed;
  ASSERT_TRUE(std::regex_search(message, needed, std::regex("--memory ([0-9]+M)")));
  EXPECT_EQ(classify(path("one_block.tif"), {"--memory", needed[1]}).report["threads"], 1);
}

TEST_F(Resources, ATightBudgetCostsThreadsAndKeptSamples) {
  const RasterLayout layout = ten_bands({100'000, 100'000});
  const MemoryPlan tight = plan_memory(128 * kMebibyte, 16, layout, default_plan(layout));
  const MemoryPlan ample = plan_memory(4096 * kMebibyte, 16, layout, default_plan(layout));
  EXPECT_LT(tight.threads, 6);
  EXPECT_LT(tight.kept_sample_bytes, 32 * kMebibyte);
  EXPECT_EQ(ample.threads, 16);
  EXPECT_GT(ample.kept_sample_bytes, 3400 * kMebibyte);
}

TEST_F(Resources, AMosaicPaysForTheFilesThatItKeepsOpen) {
  RasterLayout layout = ten_bands({100'000, 100'000});
  Sources& sources = layout.layers.front().raster.sources;
  sources.rasters.resize(400);
  sources.depth = 1;
  sources.block_bytes = 5 * kMebibyte;
  const MemoryPlan plan = plan_memory(256 * kMebibyte, 16, layout, default_plan(layout));
  EXPECT_GE(plan.open_sources, 2 * plan.threads);
  EXPECT_LT(plan.open_sources * 10 * kMebibyte + plan.kept_sample_bytes, 256 * kMebibyte);
}

TEST_F(Resources, AShrunkRasterIsReadInTheBlocksOfItsSource) {
  translate(sample("sentinel2_ireland.tif"), path("tiled.tif"), {"-co", "TILED=YES"});
  translate(path("tiled.tif"), path("small.vrt"), {"-outsize", "25%", "25%"});
  Notes notes;
  const RasterLayout layout = describe_rasters({path("small.vrt")}, {}, notes);
  EXPECT_EQ(layout.layers.front().raster.sources.block.pixels(), 64U * 64);
  EXPECT_EQ(layout.decoded_pixel_bytes(), 16U * 8);
}

TEST_F(Resources, WindowsAreWholeBlocksThatCoverTheRasterOnce) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const auto draw = [&](std::uint64_t i, std::uint64_t most) {
      return static_cast<int>(1 + Random(seed).bits(i) % most);
    };
    const Size raster{draw(0, 300), draw(1, 300)};
    const Size block{draw(2, 100), draw(3, 40)};
    const Size lead{draw(4, 999) % block.width, draw(5, 999) % block.height};
    const Tiling tiling = Tiling::of_blocks(raster, block, 5000, lead);
    std::uint64_t covered = 0;
    for (std::size_t i = 0; i < tiling.count(); ++i) {
      const Window window = tiling[i];
      ASSERT_TRUE(window.x == 0 || (lead.width + window.x) % block.width == 0) << seed;
      ASSERT_TRUE(window.y == 0 || (lead.height + window.y) % block.height == 0) << seed;
      ASSERT_THAT(tiling.covering(window), testing::ElementsAre(i)) << seed;
      ASSERT_LE(window.size.pixels(), 5000U);
      covered += window.size.pixels();
    }
    EXPECT_EQ(covered, raster.pixels());
  }
}

TEST_F(Resources, TheTightestContainerLimitCounts) {
  write_file(path("proc/self/cgroup"), "0::/jobs/one\n");
  write_file(path("sys/fs/cgroup/jobs/one/memory.max"), "max\n");
  EXPECT_EQ(control_group_limit(path("")), std::nullopt);
  write_file(path("sys/fs/cgroup/jobs/memory.max"), "3000\n");
  write_file(path("sys/fs/cgroup/memory.max"), "5000\n");
  EXPECT_EQ(control_group_limit(path("")), 3000);

  write_file(path("proc/self/cgroup"), "5:cpu,cpuacct:/a\n4:memory:/docker/x\n");
  write_file(path("sys/fs/cgroup/memory/memory.limit_in_bytes"), "7000\n");
  EXPECT_EQ(control_group_limit(path("")), 7000);
}

TEST_F(Resources, OnlyLargeJobsAreWorthAGpu) {
  const RasterLayout chip = ten_bands({1024, 1024});
  const RasterLayout tile = ten_bands({10980, 10980});
  EXPECT_FALSE(gpu_pays_off(chip, default_plan(chip), 2));
  EXPECT_TRUE(gpu_pays_off(tile, default_plan(tile), 2));
}

}  // namespace
}  // namespace geocluster::test
