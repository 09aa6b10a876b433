#include "geocluster/plugin/output/raster_format.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {
namespace {

/// What a class map needs of each format, unless the user says otherwise.
constexpr std::array<std::array<const char*, 3>, 11> kDefaults{{
    {"GTiff", "TILED", "YES"},
    {"GTiff", "COMPRESS", "DEFLATE"},
    {"GTiff", "ZLEVEL", "1"},
    {"GTiff", "BIGTIFF", "IF_SAFER"},
    {"COG", "COMPRESS", "DEFLATE"},
    {"COG", "LEVEL", "1"},
    {"COG", "BIGTIFF", "IF_SAFER"},
    {"COG", "RESAMPLING", "MODE"},
    {"GPKG", "TILE_FORMAT", "PNG"},
    {"JP2OpenJPEG", "REVERSIBLE", "YES"},
    {"JP2OpenJPEG", "QUALITY", "100"},
}};

bool writes_raster_files(GDALDriver& driver) {
  const std::string_view name = driver.GetDescription();
  const auto can = [&](const char* capability) { return !metadata(driver, capability).empty(); };
  return can(GDAL_DCAP_RASTER) && (can(GDAL_DCAP_CREATE) || can(GDAL_DCAP_CREATECOPY)) &&
         name != "VRT" && name != "MEM";
}

GDALDriver* driver_named(const std::string& name) {
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(name.c_str());
  if (driver != nullptr && writes_raster_files(*driver)) return driver;
  throw UsageError(fmt::format(
      "-of {}: not a format that GDAL stores rasters in; try GTiff or COG, or see --formats",
      name));
}

GDALDriver* driver_for(const std::filesystem::path& output) {
  if (!output.has_extension()) return driver_named("GTiff");
  const std::string extension = output.extension().string().substr(1);
  GDALDriverManager& manager = *GetGDALDriverManager();
  for (int i = 0; i < manager.GetDriverCount(); ++i) {
    GDALDriver& driver = *manager.GetDriver(i);
    const std::string known(metadata(driver, GDAL_DMD_EXTENSIONS));
    if (writes_raster_files(driver) &&
        CPLStringList(CSLTokenizeString(known.c_str())).FindString(extension.c_str()) >= 0) {
      return &driver;
    }
  }
  throw UsageError(fmt::format("no raster format is known for {}; end it in .tif, or pass -of",
                               output.string()));
}

bool same_pixels(GDALDataset& original, GDALDataset& copy, const Progress& progress) {
  const Size size = size_of(original);
  if (copy.GetRasterXSize() != size.width || copy.GetRasterYSize() != size.height) return false;
  GDALRasterBand& copied = *copy.GetRasterBand(1);
  const Tiling tiling = Tiling::of_blocks(size, decoding_block(copied), kWindowPixels);
  for (std::size_t i = 0; i < tiling.count(); ++i) {
    progress.report(static_cast<double>(i) / static_cast<double>(tiling.count()));
    if (read_window(*original.GetRasterBand(1), tiling[i]) != read_window(copied, tiling[i])) {
      return false;
    }
  }
  return true;
}

int CPL_STDCALL forward_progress(double fraction, const char* /*message*/, void* progress) {
  try {
    static_cast<const Progress*>(progress)->report(fraction);
    return TRUE;
  } catch (const Cancelled&) {
    return FALSE;
  }
}

}  // namespace

RasterFormat::RasterFormat(const std::string& name, const std::filesystem::path& output,
                           std::vector<std::string> creation_options)
    : output_(output.string()),
      driver_(name.empty() ? driver_for(output) : driver_named(name)),
      options_(std::move(creation_options)) {
  for (const std::string& option : options_) {
    const GdalErrors quiet("");
    if (GDALValidateCreationOptions(driver_, to_gdal({option}).List()) == FALSE) {
      throw UsageError(fmt::format("-co {}: {}; see gdalinfo --format {}", option,
                                   CPLGetLastErrorMsg(), this->name()));
    }
  }
}

bool RasterFormat::is_native() const { return name() == "GTiff" && options_.empty(); }

void RasterFormat::convert(const std::filesystem::path& from, const std::filesystem::path& to,
                           Notes& notes, const Progress& progress) const {
  CPLStringList options = to_gdal(options_);
  for (const auto& [format, key, value] : kDefaults) {
    if (name() == format && options.FindName(key) < 0) options.SetNameValue(key, value);
  }

  const Dataset original = open_raster(from);
  {
    const ReadSettings settings;
    const GdalErrors errors(fmt::format("cannot write {} as {}", output_, name()), &notes);
    Progress copying = progress.part(0, 0.7);
    Dataset copy(driver_->CreateCopy(to.c_str(), original.get(), FALSE, options.List(),
                                     forward_progress, &copying));
    const bool created = copy != nullptr;
    copy.reset();
    progress.poll();
    errors.check(created);
  }
  bool same = false;
  try {
    same = same_pixels(*original, *open_raster(to), progress.part(0.7, 1));
  } catch (const Error& error) {
    throw Error(
        fmt::format("cannot write {} as {}: it does not read back, so the disk may be full ({})",
                    output_, name(), error.what()));
  }
  if (!same) {
    throw Error(
        fmt::format("cannot write {}: {} changed the class ids, as a lossy compression "
                    "does; choose another format or other -co options",
                    output_, name()));
  }
}

}  // namespace geocluster
