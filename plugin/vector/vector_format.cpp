#include "geocluster/plugin/vector/vector_format.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <filesystem>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/layer_count.hpp"

namespace geocluster {
namespace {

bool writes_vector_files(GDALDriver& driver) {
  return !metadata(driver, GDAL_DCAP_VECTOR).empty() &&
         !metadata(driver, GDAL_DCAP_CREATE).empty() &&
         !metadata(driver, GDAL_DMD_EXTENSIONS).empty() &&
         driver.GetDescription() != std::string_view("VRT");
}

GDALDriver* find_driver(const std::string& name, const std::string& output) {
  if (name.empty()) {
    if (GDALDriver* driver = driver_for_extension(output, writes_vector_files)) return driver;
    throw UsageError(fmt::format(
        "no vector format is known for {}; end it in .gpkg, .shp or .csv, or pass -of", output));
  }
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(name.c_str());
  if (driver != nullptr && writes_vector_files(*driver)) return driver;
  throw UsageError(
      fmt::format("-of {}: not a format that GDAL stores features in; try GPKG or \"ESRI "
                  "Shapefile\", or see --formats",
                  name));
}

CPLXMLTreeCloser declared(GDALDriver& driver, const char* list) {
  const GdalErrors quiet("");
  return CPLXMLTreeCloser(CPLParseXMLString(std::string(metadata(driver, list)).c_str()));
}

bool declares(GDALDriver& driver, const char* list, std::string_view name) {
  const CPLXMLTreeCloser options = declared(driver, list);
  for (const CPLXMLNode* node = options ? options->psChild : nullptr; node != nullptr;
       node = node->psNext) {
    if (EQUAL(CPLGetXMLValue(node, "name", ""), std::string(name).c_str())) return true;
  }
  return false;
}

CPLStringList checked(GDALDriver& driver, const char* list, const char* flag,
                      const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    if (declares(driver, list, option.substr(0, option.find('=')))) continue;
    throw UsageError(fmt::format("{0} {1}: {2} has no such option; see ogrinfo --format \"{2}\"",
                                 flag, option, driver.GetDescription()));
  }
  return to_gdal(options);
}

}  // namespace

VectorFormat::VectorFormat(const std::string& name, std::string output,
                           const std::vector<std::string>& creation_options,
                           const std::vector<std::string>& layer_options)
    : output_(std::move(output)),
      driver_(find_driver(name, output_)),
      creation_options_(checked(*driver_, GDAL_DMD_CREATIONOPTIONLIST, "-co", creation_options)),
      layer_options_(checked(*driver_, GDAL_DS_LAYER_CREATIONOPTIONLIST, "-lco", layer_options)) {
  // GDAL would make a folder of that name.
  if (is("CSV") && !lower_case(output_).ends_with(".csv")) {
    throw UsageError(output_ + ": the name of a CSV must end in .csv");
  }
}

bool VectorFormat::has_layer_option(const char* name) const {
  return declares(*driver_, GDAL_DS_LAYER_CREATIONOPTIONLIST, name);
}

bool VectorFormat::stores(OGRFieldType type) const {
  // A Shapefile keeps only the day of a time, and GDAL rounds a CSV's numbers to 15 digits.
  if ((is("ESRI Shapefile") && type == OFTDateTime) || (is("CSV") && type == OFTReal)) return false;
  const std::string types(metadata(*driver_, GDAL_DMD_CREATIONFIELDDATATYPES));
  return types.empty() || CPLStringList(CSLTokenizeString(types.c_str()))
                                  .FindString(OGRFieldDefn::GetFieldTypeName(type)) >= 0;
}

void VectorFormat::require_no_other_layers() const {
  if (!std::filesystem::is_regular_file(output_) ||
      !(is("GPKG") || is("SQLite") || is("XLSX") || is("ODS"))) {
    return;
  }
  const LayerCount held = count_layers(output_);
  if (held.vectors <= 1 && held.rasters == 0) return;
  throw Error(fmt::format(
      "{} holds several layers, which replacing it would lose; choose another name", output_));
}

}  // namespace geocluster
