#include "geocluster/plugin/input/input_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/input/band_folder.hpp"
#include "geocluster/plugin/input/band_names.hpp"
#include "geocluster/plugin/input/landsat.hpp"
#include "geocluster/plugin/input/sentinel2.hpp"

namespace geocluster {
namespace {

using Files = std::vector<InputFile>;

/// The name by which GDAL lists what `input` holds, if it is a folder or an archive.
std::optional<std::string> as_folder(std::string input) {
  while (input.size() > 1 && input.ends_with('/')) input.pop_back();
  if (is_folder(input)) return input;
  const std::string lower = lower_case(input);
  if (lower.ends_with(".safe/manifest.safe")) return CPLGetDirname(input.c_str());
  if (input.starts_with("/vsizip/") || input.starts_with("/vsitar/")) return std::nullopt;
  if (lower.ends_with(".zip")) return "/vsizip/" + input;
  if (lower.ends_with(".tar") || lower.ends_with(".tar.gz") || lower.ends_with(".tgz")) {
    return "/vsitar/" + input;
  }
  return std::nullopt;
}

/// In `folder`, or in the folders that a product is unpacked into.
std::vector<std::string> find_metadata(const std::string& folder, int depth = 0) {
  const std::vector<std::string> entries = list_folder(folder);
  std::vector<std::string> found;
  for (const std::string& entry : entries) {
    const bool landsat = is_landsat_metadata(entry) && lower_case(entry).ends_with(".txt");
    if (landsat || is_sentinel2_metadata(entry)) found.push_back(entry);
  }
  if (!found.empty() || depth == 2) return found;
  for (const std::string& entry : entries) {
    if (entries.size() > 1 && !lower_case(entry).ends_with(".safe")) continue;
    std::ranges::move(find_metadata(entry, depth + 1), std::back_inserter(found));
  }
  return found;
}

Files read_product(const std::string& metadata, Notes& notes) {
  const bool landsat = is_landsat_metadata(metadata);
  Files files = landsat ? landsat_files(metadata) : sentinel2_files(metadata);
  const Sensor sensor = landsat ? sensor_of_file(files.front().path) : Sensor::kSentinel2;
  std::vector<std::string> missing = usual_bands_of(sensor);
  for (const InputFile& file : files) {
    const std::string key = band_key(parse_band_file(file.path).value_or(BandFile{}).band);
    std::erase_if(missing, [&](const std::string& band) { return band_key(band) == key; });
  }
  if (!missing.empty()) {
    notes.push_back(fmt::format("the product {} lacks {}; if that is not meant, download it again",
                                metadata, fmt::join(missing, ", ")));
  }
  return files;
}

Files expand_folder(const std::string& input, const std::string& folder, Notes& notes) {
  const std::vector<std::string> products = find_metadata(folder);
  if (products.size() > 1) {
    throw Error(fmt::format("{} holds {} products; give one of them:\n  '{}'", input,
                            products.size(), fmt::join(products, "'\n  '")));
  }
  if (products.size() == 1) return read_product(products.front(), notes);
  if (!exists(input)) return {{input}};  // Opening it says so.
  if (!is_folder(input) && list_folder(folder).empty()) {
    throw Error(
        fmt::format("the archive {} is empty, truncated or damaged; download it again", input));
  }
  if (GDALIdentifyDriverEx(input.c_str(), GDAL_OF_RASTER, nullptr, nullptr) != nullptr) {
    return {{input}};
  }

  Files files = pick_band_files(list_folder(folder), input);
  if (files.empty()) files = pick_band_files(list_folder(folder, /*recursive=*/true), input);
  if (!files.empty()) return files;
  throw Error(fmt::format(
      "{} holds no Sentinel-2 or Landsat product, and no files with band names such as B04; give "
      "the files themselves",
      input));
}

/// Adds to `found` those of `wanted` that the raster has.
Files pick_subdatasets(const std::string& input, const std::vector<std::string>& wanted,
                       std::set<std::string>& found) {
  const Dataset dataset(GDALDataset::Open(input.c_str(), GDAL_OF_RASTER));
  if (!dataset) return {{input}};
  const std::vector<std::string> names = subdatasets_of(*dataset);
  if (names.empty() && dataset->GetRasterCount() > 0) {
    found.emplace(metadata(*dataset->GetRasterBand(1), "NETCDF_VARNAME"));
    return {{input}};
  }
  Files files;
  for (const std::string& variable : wanted) {
    const auto match = std::ranges::find_if(names, [&](const std::string& name) {
      return name.ends_with(':' + variable) || name.ends_with('/' + variable);
    });
    if (match == names.end()) {
      throw Error(fmt::format("--subdataset {}: {} has only these:\n  '{}'", variable, input,
                              fmt::join(names, "'\n  '")));
    }
    found.insert(variable);
    files.push_back({*match});
  }
  return files;
}

}  // namespace

Files list_input_files(const std::vector<std::string>& inputs,
                       const std::vector<std::string>& subdatasets, Notes& notes) {
  const GdalErrors ignored("");
  Files files;
  std::set<std::string> found;
  for (const std::string& input : inputs) {
    Files own{{input}};
    if (is_landsat_metadata(input) || is_sentinel2_metadata(input)) {
      own = read_product(input, notes);
    } else if (const std::optional<std::string> folder = as_folder(input)) {
      own = expand_folder(input, *folder, notes);
    }
    if (!subdatasets.empty() && own.front().path == input) {
      own = pick_subdatasets(input, subdatasets, found);
    }
    files.insert(files.end(), own.begin(), own.end());
  }
  for (const std::string& name : subdatasets) {
    if (!found.contains(name)) {
      throw Error(fmt::format("--subdataset {}: no input has it; -b chooses bands", name));
    }
  }
  return files;
}

}  // namespace geocluster
