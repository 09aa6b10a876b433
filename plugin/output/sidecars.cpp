#include "geocluster/plugin/output/sidecars.hpp"

#include <gdal.h>

#include <algorithm>
#include <string>

#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

bool is_raster(const fs::path& file) {
  const GdalErrors ignored("");
  return GDALIdentifyDriverEx(file.c_str(), GDAL_OF_RASTER, nullptr, nullptr) != nullptr;
}

/// Whether `raster` exists, and no other in its folder differs from it only by extension.
bool owns_its_stem(const fs::path& raster) {
  const auto is_rival = [&](const fs::path& other) {
    return other.stem() == raster.stem() && other.extension() != raster.extension() &&
           other.extension() != ".aux" && is_raster(other);
  };
  return is_raster(raster) &&
         std::ranges::none_of(fs::directory_iterator(fs::absolute(raster).parent_path()), is_rival);
}

/// What would misdescribe or corrupt a new layer under the name of an earlier one.
std::vector<fs::path> layer_sidecars(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  std::vector<fs::path> sidecars;
  if (extension == ".gpkg" || extension == ".sqlite") {
    for (const char* ending : {"-wal", "-shm", "-journal"}) {
      sidecars.emplace_back(file.string() + ending);
    }
  }
  if (!fs::exists(file)) return sidecars;
  const auto add = [&](const char* own, std::initializer_list<const char*> endings) {
    for (const char* ending : endings) {
      if (extension == own) sidecars.push_back(fs::path(file).replace_extension(ending));
    }
  };
  add(".shp", {".prj", ".qpj", ".cpg", ".qix", ".sbn", ".sbx", ".shp.xml"});
  add(".csv", {".csvt"});
  add(".gml", {".gfs"});
  return sidecars;
}

}  // namespace

std::vector<fs::path> sidecars_of(const fs::path& output) {
  std::vector<fs::path> sidecars = layer_sidecars(output);
  for (const char* ending :
       {".aux", ".aux.xml", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr", ".vat.dbf"}) {
    sidecars.emplace_back(output.string() + ending);
  }
  const std::string extension = output.extension();
  if (extension.size() < 3 || !owns_its_stem(output)) return sidecars;

  const std::string stem = output.parent_path() / output.stem();
  const std::string world_file{'.', extension[1], extension.back(), 'w'};
  sidecars.insert(sidecars.end(), {stem + world_file, stem + extension + 'w', stem + ".wld",
                                   stem + ".RPB", stem + "_RPC.TXT"});
  // Other programs write .aux files too.
  if (is_raster(stem + ".aux")) sidecars.emplace_back(stem + ".aux");
  return sidecars;
}

}  // namespace geocluster
