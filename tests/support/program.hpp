#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "geocluster/tests/support/rasters.hpp"

namespace geocluster::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int status = 0;  ///< Minus the signal, if one ended the program.
  std::string out;
  std::string err;
};

/// A class map, its report, and the notes that the program printed.
struct Map {
  std::vector<int> classes;
  nlohmann::json report;
  std::string notes;

  Table centers() const;
  /// Positions of the pixels that have no class.
  std::vector<std::size_t> nodata() const;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& text);

/// A test that runs the real program in a folder of its own.
class ProgramTest : public testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  std::string path(const std::string& name) const { return folder_ / "work" / name; }
  /// Names in the folder, hidden ones too.
  std::set<std::string> files() const;

  /// `shell_prefix` runs first in the same process, to set limits or variables.
  pid_t start(const Arguments& arguments, const std::string& shell_prefix = "") const;
  Outcome wait_for(pid_t process) const;
  Outcome run(const Arguments& arguments, const std::string& shell_prefix = "") const {
    return wait_for(start(arguments, shell_prefix));
  }
  /// What the running program has printed so far.
  std::string output_so_far() const { return read_file(folder_ / "out"); }

  /// Returns the report and the notes, and throws if the command fails.
  std::pair<nlohmann::json, std::string> succeed(const std::string& command,
                                                 const std::string& input, const Arguments& options,
                                                 const std::string& output) const;
  /// Classifies to `output`, and throws if that fails. `options` may hold further inputs.
  Map classify(const std::string& input, const Arguments& options = {},
               const std::string& output = "map.tif") const;

  /// Expects one message that holds `cause`, and no change to the folder.
  void expect_failure(const Arguments& arguments, const std::string& cause, int status = 1,
                      const std::string& shell_prefix = "") const;
  /// The same of `classify`.
  void expect_refusal(Arguments arguments, const std::string& cause, int status = 1,
                      const std::string& shell_prefix = "") const;

  /// Writes a table as CSV, and returns its path.
  std::string write_csv(const Table& rows) const;

 private:
  std::filesystem::path folder_;
};

/// A test of third-party files. It is skipped unless GEOCLUSTER_TEST_DATA names their folder.
class DataTest : public ProgramTest {
 protected:
  void SetUp() override;
  std::string data(const std::string& name) const { return data_folder_ / name; }

 private:
  std::filesystem::path data_folder_;
};

/// Expects each pixel that has a class to have that of the nearest reported centre, and the
/// reported counts to be the map's.
void expect_nearest_centers(const Map& map, const Table& pixels,
                            const std::vector<double>& weights = {});

}  // namespace geocluster::test
