#include "geocluster/tests/support/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {

namespace fs = std::filesystem;

Table Map::centers() const {
  Table centers;
  for (const auto& entry : report["classes"]) centers.push_back(entry["center"]);
  return centers;
}

std::vector<std::size_t> Map::nodata() const {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] == 0) positions.push_back(i);
  }
  return positions;
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_file(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

ProgramTest::ProgramTest() {
  GDALAllRegister();
  std::string pattern = fs::temp_directory_path() / "geocluster-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
  fs::create_directory(folder_ / "work");
}

ProgramTest::~ProgramTest() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::set<std::string> ProgramTest::files() const {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(path(""))) names.insert(entry.path().filename());
  return names;
}

pid_t ProgramTest::start(const Arguments& arguments, const std::string& shell_prefix) const {
  fs::remove(folder_ / "out");
  Arguments command{"sh", "-c", shell_prefix + "\nexec \"$@\" >\"$0/out\" 2>\"$0/err\"", folder_,
                    fs::read_symlink("/proc/self/exe").replace_filename("geocluster")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  pid_t process = 0;
  if (posix_spawnp(&process, "sh", nullptr, nullptr, to_gdal(command).List(), environ) != 0) {
    throw std::runtime_error("cannot start a shell");
  }
  return process;
}

Outcome ProgramTest::wait_for(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), output_so_far(),
          read_file(folder_ / "err")};
}

std::pair<nlohmann::json, std::string> ProgramTest::succeed(const std::string& command,
                                                            const std::string& input,
                                                            const Arguments& options,
                                                            const std::string& output) const {
  Arguments arguments{command,    input,           "-o", path(output), "--overwrite",
                      "--report", path("map.json")};
  arguments.insert(arguments.end(), options.begin(), options.end());
  const Outcome outcome = run(arguments);
  if (outcome.status != 0) throw std::runtime_error(command + " failed: " + outcome.err);
  return {nlohmann::json::parse(read_file(path("map.json"))), outcome.err};
}

Map ProgramTest::classify(const std::string& input, const Arguments& options,
                          const std::string& output) const {
  const auto [report, notes] = succeed("classify", input, options, output);
  return {read_classes(path(output)), report, notes};
}

void ProgramTest::expect_refusal(Arguments arguments, const std::string& cause, int status,
                                 const std::string& shell_prefix) const {
  arguments.insert(arguments.begin(), "classify");
  expect_failure(arguments, cause, status, shell_prefix);
}

void ProgramTest::expect_failure(const Arguments& arguments, const std::string& cause, int status,
                                 const std::string& shell_prefix) const {
  SCOPED_TRACE(fmt::to_string(fmt::join(arguments, " ")));
  const auto contents = [this] {
    std::map<std::string, std::size_t> hashes;
    for (const std::string& name : files()) {
      hashes[name] = std::hash<std::string>()(read_file(path(name)));
    }
    return hashes;
  };
  const auto before = contents();
  const Outcome outcome = run(arguments, shell_prefix);

  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  // One message. Only a list, which is indented, may continue it. Where GDAL has libtiff built in,
  // nothing can stop that from printing a failed write first.
  EXPECT_THAT(outcome.err,
              testing::MatchesRegex(
                  "(_tiff(Write|Seek)Proc: [^\n]+\n)*geocluster: error: [^\n]+\n(  [^\n]+\n)*"));
  EXPECT_EQ(contents(), before);
}

std::string ProgramTest::write_csv(const Table& rows) const {
  std::string text;
  for (const auto& row : rows) text += fmt::format("{}\n", fmt::join(row, ","));
  write_file(path("centers.csv"), text);
  return path("centers.csv");
}

void DataTest::SetUp() {
  const char* folder = CPLGetConfigOption("GEOCLUSTER_TEST_DATA", nullptr);
  if (folder == nullptr) GTEST_SKIP() << "GEOCLUSTER_TEST_DATA is not set";
  data_folder_ = folder;
}

void expect_nearest_centers(const Map& map, const Table& pixels,
                            const std::vector<double>& weights) {
  ASSERT_EQ(map.classes.size(), pixels.size());
  const Table centers = map.centers();
  Table valid;
  double error = 0;
  std::vector<std::uint64_t> counts(centers.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (map.classes[i] == 0) continue;
    const auto own = static_cast<std::size_t>(map.classes[i] - 1);
    valid.push_back(pixels[i]);
    error += reference_assign({pixels[i]}, {centers.at(own)}, weights).squared_error;
    ++counts[own];
  }
  // Errors are compared, not labels, since the report does not say how ties fall.
  EXPECT_DOUBLE_EQ(error, reference_assign(valid, centers, weights).squared_error);
  EXPECT_NEAR(map.report["objective"], error, 1e-7 * error);
  EXPECT_EQ(map.report["samples"], valid.size());
  for (std::size_t j = 0; j < centers.size(); ++j) {
    EXPECT_EQ(map.report["classes"][j]["id"], j + 1);
    EXPECT_EQ(map.report["classes"][j]["count"], counts[j]);
  }
}

}  // namespace geocluster::test
