#include <cmath>
#include <future>
#include <geocluster/geocluster.hpp>

#include "geocluster/core/fit_options.hpp"
#include "geocluster/cuda/memory.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <typename T>
std::vector<T> flatten(const Table& table, Order order) {
  const std::size_t bands = table.front().size();
  std::vector<T> values(table.size() * bands);
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::size_t b = 0; b < bands; ++b) {
      values[order == Order::kBySample ? i * bands + b : b * table.size() + i] =
          static_cast<T>(table[i][b]);
    }
  }
  return values;
}

/// More than one window, with some missing.
Table many_floats() {
  Table table = random_clouds(SampleType::kFloat32, 300'000, 3, 1);
  for (std::size_t i = 5; i < table.size(); i += 9973) {
    table[i][i % 3] = i % 2 == 0 ? NAN : INFINITY;
  }
  return table;
}

class Library : public ProgramTest {
 protected:
  template <typename T>
  void expect_the_programs_result(const Table& table, GDALDataType type,
                                  const Settings& settings) const {
    write_raster(path("image.tif"), type, 100, table);
    Arguments options{"--overwrite"};
    for (const auto& [name, value] : settings) {
      options.append_range(Arguments{(name == "k" ? "-" : "--") + name, value});
    }
    const Map expected = classify(path("image.tif"), options);

    for (const Order order : {Order::kBySample, Order::kByBand}) {
      const std::vector<T> values = flatten<T>(table, order);
      const Clustering found = cluster({values, table.front().size(), order}, settings);
      EXPECT_TRUE(std::ranges::equal(found.labels, expected.classes));
      EXPECT_EQ(found.objective, expected.report["objective"]);
      EXPECT_EQ(nlohmann::json::parse(found.report)["iterations"], expected.report["iterations"]);
      ASSERT_EQ(found.clusters.size(), expected.report["classes"].size());
      for (const auto& [id, count, center] : found.clusters) {
        EXPECT_EQ(count, expected.report["classes"][id - 1U]["count"]);
        EXPECT_THAT(center, ElementsAreArray(expected.centers()[id - 1U]));
      }
    }
  }
};

TEST_F(Library, FindsTwoPlainClustersAndLeavesOutNodata) {
  const std::vector<std::int16_t> values{50, 60, 1, 2, -9, 7, 3, 4, 52, 62};
  const Clustering found = cluster({values, 2}, {{"k", "2"}, {"nodata", "-9"}});
  EXPECT_THAT(found.labels, ElementsAre(2, 1, 0, 1, 2));
  EXPECT_THAT(found.clusters.at(0).center, ElementsAre(2, 3));
  EXPECT_THAT(found.clusters.at(1).center, ElementsAre(51, 61));
  EXPECT_EQ(found.objective, 8);
}

TEST_F(Library, GivesTheProgramsResultWithEachMethod) {
  const Table table = blobs({{900, 200, 500}, {200, 800, 300}, {500, 500, 900}}, 1500, 30, 2);
  for (const char* method : kMethodNames) {
    SCOPED_TRACE(method);
    expect_the_programs_result<std::uint16_t>(table, GDT_UInt16, {{"method", method}, {"k", "3"}});
  }
}

TEST_F(Library, GivesTheProgramsResultWithEachType) {
  using enum SampleType;
  expect_the_programs_result<std::uint8_t>(random_clouds(kUInt8, 2000, 3, 3), GDT_Byte,
                                           {{"k", "300"}});
  expect_the_programs_result<std::int16_t>(random_clouds(kInt16, 2000, 3, 4), GDT_Int16,
                                           {{"weights", "2,0,1"}});
  expect_the_programs_result<double>(random_clouds(kFloat64, 2000, 5, 5), GDT_Float64,
                                     {{"pca", "2"}, {"label", "likelihood"}});
  expect_the_programs_result<float>(many_floats(), GDT_Float32, {{"seed", "7"}});
}

TEST_F(Library, SharesModelsWithTheProgram) {
  const Table table = random_clouds(SampleType::kFloat32, 2000, 3, 6);
  const std::vector<float> values = flatten<float>(table, Order::kBySample);
  const std::string model = path("model.json");
  const Clustering fitted = cluster({values, 3}, {{"save-model", model}, {"weights", "1,0,1"}});

  EXPECT_EQ(cluster({values, 3}, {{"model", model}}).labels, fitted.labels);
  write_raster(path("image.tif"), GDT_Float32, 100, table);
  EXPECT_THAT(classify(path("image.tif"), {"--model", model}).classes,
              ElementsAreArray(fitted.labels));
  EXPECT_THAT([&] { cluster({values, 3}, {{"save-model", model}}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("overwrite")));
  EXPECT_THAT([&] { cluster({values, 4}, {{"model", model}}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the model has 2 band(s)")));
}

TEST_F(Library, RefusesWhatIsWrong) {
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  const std::vector<float> missing{NAN, NAN};
  const auto expect = [](const Samples& samples, const Settings& settings, const char* cause) {
    EXPECT_THAT([&] { cluster(samples, settings); },
                ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  expect({values, 4}, {}, "6 values are no whole number of samples");
  expect({values, 0}, {}, "from 1 to 16384 bands");
  expect({}, {}, "there are 0 samples");
  expect({missing}, {}, "no valid");
  expect({values}, {{"k", "none"}}, "-k none: expected");
  expect({values}, {{"polygons", "a.shp"}}, "is no setting");
  expect({values}, {{"alpha", "2"}}, "needs --method mafia");
}

TEST_F(Library, ReportsProgressCancelsAndRunsOnManyThreads) {
  const std::vector<float> values = flatten<float>(many_floats(), Order::kByBand);
  const Samples samples{values, 3, Order::kByBand};
  auto beside =
      std::async(std::launch::async, [&] { return cluster(samples, {{"threads", "1"}}); });
  std::vector<double> fractions;
  const Clustering found = cluster(samples, {}, [&](double fraction) {
    fractions.push_back(fraction);
    return true;
  });
  EXPECT_EQ(found.labels, beside.get().labels);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);

  const auto stop_halfway = [](double fraction) { return fraction < 0.5; };
  EXPECT_THROW(cluster(samples, {{"save-model", path("model.json")}}, stop_halfway),
               std::runtime_error);
  EXPECT_THAT(files(), testing::IsEmpty());
}

#if GEOCLUSTER_WITH_CUDA
class CudaLibrary : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }
};

TEST_F(CudaLibrary, TakesSamplesFromGpuMemory) {
  const Table table = many_floats();
  for (const Order order : {Order::kBySample, Order::kByBand}) {
    const std::vector<float> values = flatten<float>(table, order);
    const Clustering expected = cluster({values, 3, order}, {{"device", "cpu"}});
    const auto memory = cuda::DeviceBuffer::copy_of(std::as_bytes(std::span(values)));
    const Clustering found =
        cluster({std::span(memory.as<const float>(), values.size()), 3, order, Memory::kGpu});
    EXPECT_EQ(found.labels, expected.labels);
    EXPECT_EQ(found.objective, expected.objective);
    EXPECT_EQ(nlohmann::json::parse(found.report)["device"], "cuda");
    EXPECT_THAT([&] { cluster({values, 3, order, Memory::kGpu}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("but are not")));
  }
}
#endif

}  // namespace
}  // namespace geocluster::test
