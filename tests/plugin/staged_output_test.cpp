#include "geocluster/plugin/output/staged_output.hpp"

#include <chrono>
#include <thread>

#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using testing::ElementsAre;

/// Each test lays out what a kill leaves at one step of publishing.
class Recovery : public ProgramTest {
 protected:
  Recovery() {
    write_file(path("map.tif"), "old");
    write_file(path("map.tif.aux.xml"), "old legend");
  }

  void expect_after_next_run(const std::string& map, const std::string& legend) const {
    {
      const StagedOutput next(path("map.tif"), true, {});
    }
    EXPECT_THAT(files(), ElementsAre("map.tif", "map.tif.aux.xml"));
    EXPECT_EQ(read_file(path("map.tif")), map);
    EXPECT_EQ(read_file(path("map.tif.aux.xml")), legend);
  }
};

TEST_F(Recovery, UnfinishedFilesAreCleared) {
  write_file(path(".map.tif.geocluster/writing/map.tif"), "ne");
  expect_after_next_run("old", "old legend");
}

TEST_F(Recovery, CompleteFilesArePublished) {
  write_file(path("map.tif.ovr"), "old overviews");
  write_file(path(".map.tif.geocluster/complete/map.tif"), "new");
  write_file(path(".map.tif.geocluster/complete/map.tif.aux.xml"), "new legend");
  expect_after_next_run("new", "new legend");
}

TEST_F(Recovery, AHalfFinishedMoveIsCompleted) {
  write_file(path("map.tif.aux.xml"), "new legend");
  write_file(path(".map.tif.geocluster/moving/map.tif"), "new");
  expect_after_next_run("new", "new legend");
}

TEST_F(Recovery, AFileThatHasComeSinceIsKept) {
  write_file(path(".map.tif.geocluster/complete/map.tif"), "new");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // A tick of the file system's clock.
  write_file(path("map.tif"), "the user's");
  expect_after_next_run("the user's", "old legend");
}

}  // namespace
}  // namespace geocluster::test
