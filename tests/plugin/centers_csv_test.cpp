#include "geocluster/plugin/input/centers_csv.hpp"

#include "geocluster/core/error.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {
namespace {

class CentersCsv : public ProgramTest {
 protected:
  Table read(const std::string& text) const {
    write_file(path("centers.csv"), text);
    return to_table(read_centers_csv(path("centers.csv"), {{}, {}}));
  }
};

TEST_F(CentersCsv, ReadsFilesAsPeopleSaveThem) {
  for (const char* text :
       {"1.5,2\n-3,400\n", "1.5,2\r\n-3,4e2", "1.5,2\r-3,400\r", "\uFEFF1.5,2\n-3,400\n",
        "1,5;2\n-3;400\n", "1.5;2\n-3;400\n", "1,5\t2\n-3\t400\n", "1.5  2\n-3 400\n",
        "\"1.5\",\"2\"\n-3, +400 \n", "\n1.5,2,\n,,\n-3,400,\n\n"}) {
    EXPECT_EQ(read(text), (Table{{1.5, 2}, {-3, 400}})) << text;
  }
}

TEST_F(CentersCsv, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"red,green\n1,2\n", "\"red\" is not a number"},
      {"1,2\r\n\r\n1,2,3\r\n", "line 3"},
      {"1.234,5;2\n", "thousands"},
      {",2\n", "not a number"},
      {"1,nan\n", "nan is not within"},
      {"\n\n", "no centres"},
      {std::string("\xFF\xFE"
                   "1\0,\0"
                   "2\0",
                   8),
       "UTF-8"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { read(entry.first); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(entry.second)));
  }
}

TEST_F(CentersCsv, MustAgreeWithK) {
  expect_refusal({sample("naip_rgbn.tif"), path("map.tif"), "-k", "3", "--init-centers",
                  write_csv({{1, 2, 3, 4}})},
                 "leave -k out", 2);
}

}  // namespace
}  // namespace geocluster::test
