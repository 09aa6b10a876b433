#include "geocluster/plugin/input/landsat.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/errors.hpp"
#include "geocluster/plugin/input/band_folder.hpp"
#include "geocluster/plugin/input/band_names.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

/// The numbers of an MTL file. A Level-2 file repeats Level 1's keys in another group.
class Metadata {
 public:
  explicit Metadata(const std::string& path) {
    constexpr int kMostLines = 10'000;
    const GdalErrors errors("cannot read " + path);
    const CPLStringList lines(CSLLoad2(path.c_str(), kMostLines, kMostLines, nullptr));
    errors.check();
    bool level2 = false;
    for (int i = 0; i < lines.size(); ++i) {
      const CPLStringList words(CSLTokenizeString2(lines[i], "= \t", CSLT_HONOURSTRINGS));
      if (words.size() != 2) continue;
      if (EQUAL(words[0], "GROUP")) level2 = STARTS_WITH(words[1], "LEVEL2_");
      if (const auto number = parse_real(words[1])) {
        numbers_[{level2, lower_case(words[0])}] = *number;
      }
    }
  }

  /// `band` is as in the file's name: B4, SR_B4 or ST_B10.
  std::optional<BandUnits> units(const std::string& band) const {
    const std::string name = lower_case(band);
    const std::string number = band_key(band).substr(1);
    if (name.starts_with("st_")) return find(true, "temperature", name);
    if (name.starts_with("sr_")) return find(true, "reflectance", number);
    const std::optional<BandUnits> reflectance = find(false, "reflectance", number);
    return reflectance ? reflectance : find(false, "radiance", number);
  }

 private:
  std::optional<BandUnits> find(bool level2, const char* quantity, const std::string& band) const {
    const auto scale = numbers_.find({level2, fmt::format("{}_mult_band_{}", quantity, band)});
    const auto offset = numbers_.find({level2, fmt::format("{}_add_band_{}", quantity, band)});
    if (scale == numbers_.end() || offset == numbers_.end()) return std::nullopt;
    return BandUnits{scale->second, offset->second};
  }

  std::map<std::pair<bool, std::string>, double> numbers_;
};

}  // namespace

bool is_landsat_metadata(const std::string& path) {
  const std::string name = lower_case(path);
  return name.ends_with("_mtl.txt") || name.ends_with("_mtl.xml") || name.ends_with("_mtl.json");
}

std::vector<InputFile> landsat_files(const std::string& metadata) {
  const std::string text = lower_case(metadata).ends_with(".txt")
                               ? metadata
                               : fs::path(metadata).replace_extension(".txt").string();
  const Metadata numbers(text);
  const std::string stem = fs::path(metadata).stem();
  const std::string scene = stem.substr(0, stem.rfind('_'));
  std::vector<std::string> paths = list_folder(CPLGetDirname(metadata.c_str()));
  std::erase_if(paths,
                [&](const fs::path& path) { return !path.stem().string().starts_with(scene); });

  std::vector<InputFile> files = pick_band_files(paths, metadata);
  if (files.empty()) {
    throw Error(fmt::format("{} has no band files named {}_*.TIF beside it", metadata, scene));
  }
  std::erase_if(paths, [](const std::string& path) {
    return !parse_band_file(path) && !is_landsat_metadata(path);
  });
  for (InputFile& file : files) {
    file.product = paths;
    const std::string band = parse_band_file(file.path).value_or(BandFile{}).band;
    if (kind_of_band(band) != BandKind::kSpectral) continue;
    file.units = numbers.units(band);
    if (!file.units && !file.on_request) {
      throw Error(fmt::format("{} is damaged: it has no scale and offset for {}; download it again",
                              text, band));
    }
  }
  return files;
}

}  // namespace geocluster
