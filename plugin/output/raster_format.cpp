#include "geocluster/plugin/output/raster_format.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <array>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/layer_count.hpp"
#include "geocluster/plugin/output/map_legend.hpp"
#include "geocluster/plugin/output/read_back.hpp"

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
  if (GDALDriver* driver = driver_for_extension(output, writes_raster_files)) return driver;
  throw UsageError(fmt::format("no raster format is known for {}; end it in .tif, or pass -of",
                               output.string()));
}

/// For formats that take a row's position in the attribute table for its value.
Dataset with_every_row(GDALDataset& map, const GdalErrors& errors) {
  Dataset view(errors.checked(GetGDALDriverManager()->GetDriverByName("VRT")->CreateCopy(
      "", &map, FALSE, nullptr, nullptr, nullptr)));
  MapLegend legend = read_legend(*map.GetRasterBand(1), std::nullopt);
  legend.fill_gaps();
  errors.check(write_classes(*view->GetRasterBand(1), legend));
  return view;
}

int CPL_STDCALL forward_progress(double fraction, const char* /*message*/, void* progress) {
  try {
    static_cast<const Progress*>(progress)->report(fraction);
    return TRUE;
  } catch (const Cancelled&) {
    return FALSE;
  }
}

void require_no_other_layers(const std::string& package) {
  const LayerCount held = count_layers(package);
  if (held.vectors == 0 && held.rasters <= 1) return;
  throw Error(fmt::format(
      "{} holds other layers, which replacing it would lose; choose another name", package));
}

}  // namespace

RasterFormat::RasterFormat(const std::string& name, const std::filesystem::path& output,
                           std::vector<std::string> creation_options)
    : output_(output.string()),
      driver_(name.empty() ? driver_for(output) : driver_named(name)),
      options_(std::move(creation_options)) {
  for (const std::string& option : options_) {
    if (STARTS_WITH_CI(option.c_str(), "APPEND_SUBDATASET")) {
      throw UsageError(fmt::format(
          "-co {}: outputs are written whole; write a new file, and append it with gdal_translate",
          option));
    }
    const GdalErrors quiet("");
    if (GDALValidateCreationOptions(driver_, to_gdal({option}).List()) == FALSE) {
      throw UsageError(fmt::format("-co {}: {}; see gdalinfo --format {}", option,
                                   CPLGetLastErrorMsg(), this->name()));
    }
  }
  if (this->name() == "GPKG") require_no_other_layers(output_);
}

bool RasterFormat::is_native() const { return name() == "GTiff" && options_.empty(); }

CPLStringList with_defaults(std::string_view format, const std::vector<std::string>& options) {
  CPLStringList all = to_gdal(options);
  for (const auto& [name, key, value] : kDefaults) {
    if (format == name && all.FindName(key) < 0) all.SetNameValue(key, value);
  }
  // A COG's overviews are read back while they are written, which is unsafe with threads
  // before 3.7.3.
  const bool threaded =
      format == "GTiff" || (format == "COG" && GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 7, 3));
  if (threaded && all.FindName("NUM_THREADS") < 0) {
    all.SetNameValue("NUM_THREADS",
                     std::to_string(tbb::this_task_arena::max_concurrency()).c_str());
  }
  return all;
}

void RasterFormat::convert(const std::filesystem::path& from, const std::filesystem::path& to,
                           Notes& notes, const Progress& progress) const {
  const std::string failure = fmt::format("cannot write {} as {}", output_, name());
  const Dataset original = open_raster(from);
  {
    const ReadSettings settings;
    GdalErrors errors(failure, &notes);
    // Such as a palette. What matters is checked below.
    errors.tolerate_unsupported();
    Progress copying = progress.part(0, 0.7);
    const Dataset filled =
        name() == "HFA" || name() == "KEA" ? with_every_row(*original, errors) : nullptr;
    Dataset copy(driver_->CreateCopy(to.c_str(), (filled ? filled : original).get(), FALSE,
                                     with_defaults(name(), options_).List(), forward_progress,
                                     &copying));
    const bool created = copy != nullptr;
    copy.reset();
    progress.poll();
    errors.check(created);
  }
  require_faithful_copy(*original, to, failure, notes, progress.part(0.7, 1));
}

}  // namespace geocluster
