#include "geocluster/plugin/input/band_names.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <regex>

#include "geocluster/core/option.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

// The patterns are matched against lower case.
constexpr const char* kSpectral = R"((?:s[rt]_)?b(?:\d\d?|8a|6_vcid_[12]))";
constexpr const char* kQuality =
    R"(scl|datamask|fmask|bqa|qa[126]0|(?:pixel|radsat)_qa)"
    R"(|msk_(?:classi|detfoo|qualit|cldprb|snwprb)(?:_[a-z0-9]+_?[a-z]*)??)"
    R"(|(?:sr_)?qa_(?:pixel|radsat|aerosol)|sr_(?:cloud_qa|atmos_opacity))"
    R"(|st_(?:qa|atran|cdist|drad|emis|emsd|trad|urad))";
constexpr const char* kByproduct = "tci(?:_[rgb])?|pvi|aot|wvp|cld|snw|clm|clp|[sv][az]a";

// Matching takes stack space in proportion to the text.
constexpr std::size_t kLongestName = 255;

std::string lower_name(const std::string& name) { return lower_case(name.substr(0, kLongestName)); }

}  // namespace

std::optional<BandFile> parse_band_file(const std::string& path) {
  static const std::regex kEnding(std::string("(?:^|[_.-])(") + kSpectral + '|' + kQuality + '|' +
                                  kByproduct + R"()(?:_(\d\d)m)?$)");
  const std::string stem = fs::path(path).stem();
  const std::string lower = lower_name(stem);
  std::smatch match;
  if (!std::regex_search(lower, match, kEnding)) return std::nullopt;
  const auto start = static_cast<std::size_t>(match.position(1));
  return BandFile{stem.substr(0, start), stem.substr(start, match.str(1).size()),
                  match[2].matched ? std::stoi(match[2]) : 0};
}

BandKind kind_of_band(const std::string& name) {
  if (name.empty()) return BandKind::kOther;
  static const std::array kPatterns{std::regex(kSpectral), std::regex(kQuality),
                                    std::regex(kByproduct)};
  const std::string lower = lower_name(name);
  for (std::size_t i = 0; i < kPatterns.size(); ++i) {
    if (std::regex_match(lower, kPatterns.at(i))) return static_cast<BandKind>(i + 1);
  }
  return BandKind::kOther;
}

std::string band_key(const std::string& name) {
  std::string key = lower_case(name);
  if (kind_of_band(name) != BandKind::kSpectral) return key;
  key.erase(0, key.find('b'));
  return key.size() > 2 && key[1] == '0' ? key.erase(1, 1) : key;
}

bool is_product_band_file(const std::string& path) {
  static const std::regex kScene(
      R"((.*_)?t\d\d[a-z]{3}_\d{8}t\d{6}_)"
      R"(|l[cotem]0\d_l[12][a-z]{2}_\d{6}_\d{8}_\d{8}_\d\d_(t1|t2|rt)_)");
  const std::optional<BandFile> file = parse_band_file(path);
  return file && kind_of_band(file->band) == BandKind::kSpectral &&
         std::regex_match(lower_name(file->scene), kScene);
}

Sensor sensor_of_file(const std::string& path) {
  const std::optional<BandFile> file = parse_band_file(path);
  if (!file) return Sensor::kUnknown;
  const std::string scene = lower_case(file->scene);
  if (scene.starts_with("lc0") || scene.starts_with("lo0")) return Sensor::kLandsatOli;
  if (scene.starts_with("le0") || scene.starts_with("lt0")) return Sensor::kLandsatTm;
  if (scene.starts_with("hls.l30")) return Sensor::kLandsatOli;
  static const std::regex kSentinel2Scene(
      R"((^|[_.-])(s2[a-d]?|s30|sentinel.?2|t\d\d[a-z]{3})[_.-])");
  // Landsat's own band files have no leading zero, and do not name their resolution.
  const bool bare =
      (scene.empty() || file->resolution > 0) && lower_case(file->band).starts_with("b0");
  const bool sentinel2 = bare || std::regex_search(lower_name(scene), kSentinel2Scene);
  return sentinel2 ? Sensor::kSentinel2 : Sensor::kUnknown;
}

std::string role_of_band(const std::string& name, Sensor sensor) {
  // The role, then its band for each Sensor.
  constexpr std::array<std::array<std::string_view, 4>, 15> kRoles{{
      {"coastal", "b1", "b1", ""},
      {"blue", "b2", "b2", "b1"},
      {"green", "b3", "b3", "b2"},
      {"red", "b4", "b4", "b3"},
      {"rededge1", "b5", "", ""},
      {"rededge2", "b6", "", ""},
      {"rededge3", "b7", "", ""},
      {"nir", "b8", "b5", "b4"},
      {"nir08", "b8a", "", ""},
      {"nir09", "b9", "", ""},
      {"cirrus", "b10", "b9", ""},
      {"swir1", "b11", "b6", "b5"},
      {"swir2", "b12", "b7", "b7"},
      {"pan", "", "b8", "b8"},
      {"thermal", "", "b10", "b6"},
  }};
  const std::string key = band_key(name);
  for (const auto& row : kRoles) {
    if (!key.empty() && (key == row[0] || key == row.at(static_cast<std::size_t>(sensor)))) {
      return std::string(row[0]);
    }
  }
  return "";
}

std::vector<std::string> usual_bands_of(Sensor sensor) {
  switch (sensor) {
    case Sensor::kSentinel2:
      return {"B02", "B03", "B04", "B05", "B06", "B07", "B08", "B8A", "B11", "B12"};
    case Sensor::kLandsatOli:
      return {"B1", "B2", "B3", "B4", "B5", "B6", "B7"};
    case Sensor::kLandsatTm:
      return {"B1", "B2", "B3", "B4", "B5", "B7"};
    case Sensor::kUnknown:
      break;
  }
  return {};
}

bool is_usual_band(const std::string& name, Sensor sensor) {
  const auto is_it = [key = band_key(name)](const std::string& band) {
    return band_key(band) == key;
  };
  return sensor == Sensor::kUnknown || std::ranges::any_of(usual_bands_of(sensor), is_it);
}

}  // namespace geocluster
