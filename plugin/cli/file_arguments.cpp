#include "geocluster/plugin/cli/file_arguments.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/band_names.hpp"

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
  return band == nullptr || (band->GetDescription() != std::string_view("class") &&
                             band->GetCategoryNames() == nullptr);
}

/// Returns whether the output was the last of them.
bool share_out(std::vector<std::string> files, JobOptions& options) {
  const bool output_is_last = options.output.empty() && !files.empty();
  if (output_is_last) {
    options.output = files.back();
    files.pop_back();
  }
  options.inputs.insert(options.inputs.end(), files.begin(), files.end());
  return output_is_last;
}

}  // namespace

void take_files(std::vector<std::string> files, FeaturesOptions& options) {
  share_out(std::move(files), options);
  if (options.inputs.size() != 1 || options.output.empty()) {
    throw UsageError(
        "expected geocluster features [options] INPUT OUTPUT; see geocluster features --help");
  }
}

void take_files(std::vector<std::string> files, ClassifyOptions& options) {
  const bool output_is_last = share_out(std::move(files), options);
  if (options.inputs.empty() || options.output.empty()) {
    throw UsageError(
        "expected geocluster classify [options] INPUT... OUTPUT; see geocluster --help");
  }
  if (output_is_last && looks_like_an_input(options.output, options.inputs)) {
    throw UsageError(fmt::format(
        "the last file, {}, would be the output, but it looks like an input; add a name for the "
        "map, or to replace that file, name it with -o",
        options.output));
  }
}

}  // namespace geocluster::cli
