#include "geocluster/plugin/cli/file_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/band_names.hpp"
#include "geocluster/plugin/regions/class_map.hpp"

namespace geocluster::cli {
namespace {

namespace fs = std::filesystem;

/// After `classify *.tif --overwrite`, the last band would be lost.
bool looks_like_an_input(const std::string& file, const std::vector<std::string>& inputs) {
  const bool in_a_series =
      inputs.size() > 1 || (parse_band_file(file) && parse_band_file(inputs.back()));
  if (!in_a_series) return false;
  const GdalErrors ignored("");
  const Dataset raster(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER));
  if (!raster) return false;
  // A GeoTIFF always shows whether it is an earlier map. Other formats may not.
  const bool same_kind = fs::path(file).extension() == fs::path(inputs.back()).extension();
  if (!same_kind && !has_driver(*raster, "GTiff")) return false;
  GDALRasterBand* band = raster->GetRasterCount() == 1 ? raster->GetRasterBand(1) : nullptr;
  if (band == nullptr) return true;
  const std::string_view description = band->GetDescription();
  return description != kClassBand && description != kSegmentBand &&
         band->GetCategoryNames() == nullptr;
}

/// Returns whether the output was the last of them.
bool share_out(std::vector<std::string> files, CommandOptions& options) {
  const bool output_is_last = options.output.empty() && !files.empty();
  if (output_is_last) {
    options.output = files.back();
    files.pop_back();
  }
  options.inputs.insert(options.inputs.end(), files.begin(), files.end());
  return output_is_last;
}

UsageError expected(const char* command, const char* files) {
  return UsageError{fmt::format("expected geocluster {0} [options] {1}; see geocluster {0} --help",
                                command, files)};
}

void take_one(const char* command, std::vector<std::string> files, CommandOptions& options) {
  share_out(std::move(files), options);
  if (options.inputs.size() != 1 || options.output.empty()) throw expected(command, "INPUT OUTPUT");
}

void take_stack(const char* command, std::vector<std::string> files, CommandOptions& options) {
  const bool output_is_last = share_out(std::move(files), options);
  if (options.inputs.empty() || options.output.empty()) throw expected(command, "INPUT... OUTPUT");
  if (output_is_last && looks_like_an_input(options.output, options.inputs)) {
    throw UsageError(fmt::format(
        "the last file, {}, would be the output, but it looks like an input; add a name for the "
        "map, or to replace that file, name it with -o",
        options.output));
  }
}

}  // namespace

void take_files(std::vector<std::string> files, ClassifyOptions& options) {
  take_stack("classify", std::move(files), options);
}

void take_files(std::vector<std::string> files, SegmentOptions& options) {
  take_stack("segment", std::move(files), options);
}

void take_files(std::vector<std::string> files, FeaturesOptions& options) {
  take_one("features", std::move(files), options);
}

void take_files(std::vector<std::string> files, RefineOptions& options) {
  take_one("refine", std::move(files), options);
}

void take_files(std::vector<std::string> files, PolygonizeOptions& options) {
  take_one("polygonize", std::move(files), options);
}

void take_files(std::vector<std::string> files, AssessOptions& options) {
  std::ranges::move(files, std::back_inserter(options.inputs));
  if (options.inputs.size() != 2) {
    throw expected("assess", "MAP REFERENCE");
  }
}

}  // namespace geocluster::cli
