#include "geocluster/plugin/input/band_folder.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <map>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/input/band_names.hpp"

namespace geocluster {
namespace {

bool is_image(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".jp2" || extension == ".tif" || extension == ".tiff";
}

}  // namespace

bool exists(const std::string& path) {
  VSIStatBufL status;
  return VSIStatL(path.c_str(), &status) == 0;
}

bool is_folder(const std::string& path) {
  VSIStatBufL status;
  return VSIStatL(path.c_str(), &status) == 0 && VSI_ISDIR(status.st_mode);
}

std::vector<std::string> list_folder(const std::string& folder, bool recursive) {
  const CPLStringList names((recursive ? VSIReadDirRecursive : VSIReadDir)(folder.c_str()));
  std::vector<std::string> paths;
  for (int i = 0; i < names.size(); ++i) {
    const std::string name = std::string("/") + names[i];
    if (!name.contains("/.") && name != "/__MACOSX") paths.push_back(folder + name);
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<InputFile> pick_band_files(const std::vector<std::string>& paths,
                                       const std::string& name) {
  constexpr int kAfterAllBands = std::numeric_limits<int>::max();
  std::map<std::pair<int, std::string>, std::pair<BandFile, std::string>> picked;
  for (const std::string& path : paths) {
    const std::optional<BandFile> file = is_image(path) ? parse_band_file(path) : std::nullopt;
    if (!file) continue;
    const std::string key = band_key(file->band);
    const bool spectral = kind_of_band(key) == BandKind::kSpectral;
    if (!spectral && key != "scl" && key != "qa_pixel") continue;

    const int rank = spectral ? std::stoi(key.substr(1)) : kAfterAllBands;
    const auto [place, is_first] = picked.try_emplace({rank, key}, *file, path);
    const auto& [rival, rival_path] = place->second;
    if (!is_first && (rival.scene != file->scene || rival.resolution == file->resolution)) {
      throw Error(fmt::format("{} holds band {} twice, as {} and {}; give the files to classify",
                              name, file->band, rival_path, path));
    }
    if (file->resolution < rival.resolution) place->second = {*file, path};
  }

  std::vector<InputFile> files;
  if (picked.empty() || picked.begin()->first.first == kAfterAllBands) return files;
  for (const auto& [order, file] : picked) {
    const auto& [name_parts, path] = file;
    // Landsat's thermal and panchromatic bands are in other units, or on another grid.
    const Sensor sensor = sensor_of_file(path);
    const bool usual = sensor == Sensor::kSentinel2 || is_usual_band(name_parts.band, sensor);
    files.push_back({.path = path, .on_request = order.first == kAfterAllBands || !usual});
  }
  return files;
}

}  // namespace geocluster
