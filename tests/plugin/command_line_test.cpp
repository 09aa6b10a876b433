#include <fmt/format.h>

#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

using testing::HasSubstr;

class CommandLine : public ProgramTest {
 protected:
  const std::string scene_ = sample("naip_rgbn.tif");
};

TEST_F(CommandLine, ShowsGdalsMeterUnlessQuiet) {
  const Outcome outcome = run({"classify", scene_, path("a.tif")});
  EXPECT_THAT(outcome.out,
              testing::StartsWith("0...10...20...30...40...50...60...70...80...90...100 - done"));
  EXPECT_EQ(outcome.err, "");

  const Outcome quiet = run({"classify", "-q", sample("sentinel2_ireland.tif"), path("b.tif")});
  EXPECT_EQ(quiet.status, 0);
  EXPECT_EQ(quiet.out + quiet.err, "");
}

TEST_F(CommandLine, TakesClassicAndLongSpellingsAlike) {
  classify(scene_, {"-k", "3", "-b", "4", "-b", "1", "-of", "COG", "-co", "COMPRESS=LZW", "-co",
                    "BLOCKSIZE=128"});
  const std::string expected = read_file(path("map.tif"));
  write_file(path("options.txt"), "# Shared settings\n-k 9 -of COG\n-co \"COMPRESS=LZW\"\n");
  for (const Arguments& options :
       {Arguments{"-k=3", "--band=4,1", "--format", "COG", "--co", "COMPRESS=LZW,BLOCKSIZE=128"},
        {"--optfile", path("options.txt"), "-k", "3", "--band", "4,1", "--co=BLOCKSIZE=128"}}) {
    classify(scene_, options);
    EXPECT_TRUE(read_file(path("map.tif")) == expected);
  }
}

TEST_F(CommandLine, PassesConfigurationToGdal) {
  for (const Arguments& config : {Arguments{"--config", "GDAL_PAM_ENABLED", "NO"},
                                  {"--config", "GDAL_PAM_ENABLED=NO"},
                                  {"--config=GDAL_PAM_ENABLED=NO"}}) {
    classify(scene_, config);
    EXPECT_THAT(files(), testing::ElementsAre("map.json", "map.tif"));
  }
}

TEST_F(CommandLine, FileNamesStayText) {
  const std::string name = "carte d'\xC3\xA9t\xE9 $(x) {}=%s.tif";
  translate(scene_, path("in " + name), {});
  EXPECT_EQ(classify(path("in " + name), {}, name).classes, classify(scene_).classes);
}

TEST_F(CommandLine, DescribesItself) {
  EXPECT_THAT(run({"--version"}).out, testing::StartsWith("geocluster " GEOCLUSTER_VERSION));
  EXPECT_THAT(run({"--help"}).out, HasSubstr("classify"));
  EXPECT_EQ(run({}).status, 2);

  const std::string help = run({"classify", "--help"}).out;
  const auto usage = nlohmann::json::parse(run({"classify", "--json-usage"}).out);
  ASSERT_GT(usage["input_arguments"].size(), 15U);
  for (const auto& option : usage["input_arguments"]) {
    EXPECT_THAT(help, HasSubstr(fmt::format("-{}", option["name"].get<std::string>())));
  }
}

}  // namespace
}  // namespace geocluster::test
