#include "geocluster/plugin/vector/layer_check.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

/// A file that was cut short for lack of room cannot grow.
void require_room_after(const fs::path& file, const std::string& failure) {
  const std::uintmax_t size = fs::file_size(file);
  if (!(std::ofstream(file, std::ios::app) << '\n' << std::flush)) {
    throw Error(fmt::format("{}: {}", failure, std::generic_category().message(errno)));
  }
  fs::resize_file(file, size);
}

}  // namespace

void require_whole_layer(std::size_t features, const VectorFormat& format, const fs::path& file) {
  const std::string failure = "cannot write " + format.output();
  for (const auto& entry : fs::recursive_directory_iterator(file.parent_path())) {
    if (entry.is_regular_file()) require_room_after(entry, failure);
  }
  if (metadata(format.driver(), GDAL_DCAP_OPEN).empty()) return;

  const GdalErrors errors(failure + ", since it does not read back");
  const std::string name = (format.is("CSV") ? "CSV:" : "") + file.string();
  const Dataset written(GDALDataset::Open(name.c_str(), GDAL_OF_VECTOR));
  errors.check(written != nullptr);
  GIntBig count = 0;
  for (OGRLayer* layer : written->GetLayers()) count += layer->GetFeatureCount();
  errors.check();
  if (std::cmp_greater_equal(count, features)) return;
  throw Error(
      fmt::format("{}: its format kept only {} of {} features, perhaps for lack of a geometry; "
                  "write a GeoPackage (.gpkg) instead",
                  failure, count, features));
}

}  // namespace geocluster
