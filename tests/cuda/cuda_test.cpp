// What is particular to the GPU. Its arithmetic is in the conformance suite.

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/lloyd.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/cuda/cuda_device.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/layers.hpp"
#include "geocluster/tests/support/planted.hpp"

namespace geocluster::test {
namespace {

class Cuda : public FeaturesTest {
 protected:
  void SetUp() override { require_gpu(); }

  void expect_the_cpus_map(const std::string& input, Arguments options) const {
    options.insert(options.end(), {"--device", "cpu"});
    const Map expected = classify(input, options);
    options.back() = "cuda";
    const Map map = classify(input, options);
    EXPECT_EQ(map.report["device"], "cuda");
    EXPECT_EQ(map.classes, expected.classes);
    for (const char* field : {"classes", "objective", "changes"}) {
      EXPECT_EQ(map.report[field], expected.report[field]);
    }
  }
};

TEST_F(Cuda, RealScenesGiveTheCpusMap) {
  expect_the_cpus_map(sample("sentinel2_ireland.tif"), {"-k", "16"});
  expect_the_cpus_map(sample("landsat7_bahamas_rgb_collar.tif"), {"--sample", "5000"});
  expect_the_cpus_map(sample("landsat7_olinda.tif"), {"-k", "1000", "--restarts", "2"});
}

TEST_F(Cuda, EveryMethodAndLabelRuleGivesTheCpusMap) {
  const std::string scene = sample("sentinel2_ireland.tif");
  expect_the_cpus_map(scene,
                      {"--method", "isodata", "--split-deviation", "400", "--sample", "all"});
  expect_the_cpus_map(scene, {"-k", "3-5", "--metric", "angle"});
  expect_the_cpus_map(scene, {"--pca", "2", "--reject-distance", "900"});
  expect_the_cpus_map(scene, {"--label", "likelihood", "--save-model", path("model.json")});
  expect_the_cpus_map(scene, {"--model", path("model.json"), "--label", "nearest"});
}

TEST_F(Cuda, PairwiseMethodsGiveTheCpusMap) {
  const std::string scene = sample("sentinel2_ireland.tif");
  expect_the_cpus_map(scene, {"--method", "kmedoids", "-k", "40", "--metric", "angle"});
  expect_the_cpus_map(scene, {"--method", "kmedoids", "--algorithm", "pam", "--metric", "manhattan",
                              "--sample", "3000"});
  expect_the_cpus_map(scene, {"--method", "affinity"});
  // With too little room on the GPU, the CPU takes over.
  expect_the_cpus_map(scene, {"--method", "affinity", "--gpu-memory", "12M"});
  expect_the_cpus_map(scene, {"--method", "kmedoids", "--gpu-memory", "1M"});
}

TEST_F(Cuda, MafiaGivesTheCpusMap) {
  const std::string scene = sample("sentinel2_ireland.tif");
  expect_the_cpus_map(scene, {"--method", "mafia", "--save-model", path("model.json")});
  expect_the_cpus_map(scene, {"--model", path("model.json"), "--memberships", path("all.tif")});
  expect_the_cpus_map(scene, {"--method", "mafia", "--alpha", "0.5", "--keep-redundant"});
  expect_the_cpus_map(scene, {"--method", "mafia", "--alpha", "1", "--gpu-memory", "2M"});
}

TEST_F(Cuda, LargeBlocksArriveWhole) {
  const Planted planted({.samples = 1'000'001, .bands = 9, .box_bands = 2});
  const SampleView samples = planted.samples.view();
  std::vector<std::byte> copy(samples.bytes().size());
  const auto device = cuda::start_device(std::nullopt);
  device->adopt(samples)->copy_values(copy);
  EXPECT_TRUE(std::ranges::equal(copy, samples.bytes()));
}

TEST_F(Cuda, FeaturesGetTheCpusClusters) {
  const Table rows =
      make_table(30'000, 3, [](std::size_t i, std::size_t b) { return 80 * Random(b).unit(i); });
  const std::string input = write("in.csv", to_csv("lon,lat,weight", rows));
  for (const char* method : {"kmeans", "isodata", "kmedoids", "affinity"}) {
    const auto on = [&](const std::string& device) {
      return cluster(input, {"--method", method, "--weight-field", "weight", "--device", device},
                     device + ".csv");
    };
    const Clustered expected = on("cpu");
    const Clustered found = on("cuda");
    EXPECT_EQ(found.report["device"], "cuda");
    EXPECT_EQ(found.layer.texts("distance"), expected.layer.texts("distance"));
    EXPECT_EQ(found.report["changes"], expected.report["changes"]);
  }
}

TEST_F(Cuda, ASceneLargerThanItsMemoryStreamsThrough) {
  translate(sample("sentinel2_ireland.tif"), path("large.tif"),
            {"-outsize", "3000", "3000", "-r", "cubic", "-ot", "Float32", "-co", "TILED=YES"});
  expect_the_cpus_map(path("large.tif"), {"--gpu-memory", "40M"});
  expect_the_cpus_map(path("large.tif"), {"--gpu-memory", "40M", "--memory", "48M"});
}

TEST_F(Cuda, AutoLeavesASmallFileToTheCpu) {
  EXPECT_EQ(classify(sample("landsat7_olinda.tif")).report["device"], "cpu");
}

/// Fits with a GPU that starts only once it is waited for. Returns how many blocks were read again.
std::size_t rereads_with_late_gpu(std::size_t host_bytes, std::size_t gpu_bytes) {
  const Table samples = random_clouds(SampleType::kUInt16, 40'000, 4, 1);
  const SampleBuffer whole = to_samples(SampleType::kUInt16, samples);
  const SampleSpace space = space_of(whole.view());
  const Centers start = to_centers(first_rows(samples, 6));
  SampleStore on_cpu(whole.view(), already_started(cpu::make_device()));
  const LloydResult expected = lloyd(on_cpu, space, start, 6, {5, 0});

  const TableSource source(SampleType::kUInt16, samples, 1000);
  SampleStore store(source, std::async(std::launch::deferred, cuda::start_device, gpu_bytes),
                    host_bytes);
  for (std::size_t i = 0; i < source.block_count(); ++i) store.offer(i, source.read(i));
  const LloydResult result = lloyd(store, space, start, 6, {5, 0});
  EXPECT_EQ(result.centers, expected.centers);
  EXPECT_EQ(result.changes, expected.changes);
  return source.reads() - source.block_count();
}

TEST_F(Cuda, BlocksMayArriveBeforeItStartsAndAfterItIsFull) {
  EXPECT_GT(rereads_with_late_gpu(200'000, 150'000), 0U);
}

TEST_F(Cuda, ASmallHostBudgetWaitsForItAndDropsNoBlock) {
  EXPECT_EQ(rereads_with_late_gpu(50'000, kMebibyte), 0U);
}

TEST_F(Cuda, KeepsNoMoreThanItIsAllowed) {
  const auto device = cuda::start_device(kMebibyte);
  const SampleBuffer samples = to_samples(SampleType::kUInt16, Table(150'000, {1}));
  auto first = device->adopt(samples.view());
  EXPECT_NE(first, nullptr);
  EXPECT_EQ(device->adopt(samples.view()), nullptr);
  first.reset();
  EXPECT_NE(device->adopt(samples.view()), nullptr);
}

}  // namespace
}  // namespace geocluster::test
