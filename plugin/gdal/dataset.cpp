#include "geocluster/plugin/gdal/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

void require_bands(GDALDataset& dataset, const std::string& path) {
  if (dataset.GetRasterCount() > 0) return;
  const std::vector<std::string> names = subdatasets_of(dataset);
  if (names.empty()) throw Error(fmt::format("{} has no raster bands", path));
  throw Error(
      fmt::format("{} holds subdatasets, not bands; give one of these as the input:\n  '{}'", path,
                  fmt::join(names, "'\n  '")));
}

void collect_files(GDALDataset& dataset, std::set<std::string>& files) {
  const CPLStringList listed(dataset.GetFileList());
  for (int i = 0; i < listed.size(); ++i) {
    if (!files.insert(listed[i]).second || i == 0 || !has_driver(dataset, "VRT")) continue;
    constexpr std::array<const char*, 2> kOnlyVirtual{"VRT", nullptr};
    if (const Dataset nested{GDALDataset::Open(listed[i], GDAL_OF_RASTER, kOnlyVirtual.data())}) {
      collect_files(*nested, files);
    }
  }
}

}  // namespace

Dataset open_raster(const std::string& path, const std::vector<std::string>& open_options,
                    Notes* notes) {
  const ReadSettings settings;
  const GdalErrors errors("cannot open " + path, notes);
  CPLStringList options = to_gdal(open_options);
  options.SetNameValue("NUM_THREADS", nullptr);
  Dataset dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr,
                                    options.List()));
  if (!dataset) errors.check(false);
  require_bands(*dataset, path);
  return dataset;
}

std::vector<std::filesystem::path> files_of(GDALDataset& dataset) {
  const GdalErrors ignored("");
  std::set<std::string> files;
  collect_files(dataset, files);
  return {files.begin(), files.end()};
}

std::vector<std::string> subdatasets_of(GDALDataset& dataset) {
  const CSLConstList items = dataset.GetMetadata("SUBDATASETS");
  std::vector<std::string> names;
  while (const char* name = CSLFetchNameValue(
             items, fmt::format("SUBDATASET_{}_NAME", names.size() + 1).c_str())) {
    names.emplace_back(name);
  }
  return names;
}

bool has_driver(GDALDataset& dataset, std::string_view name) {
  return dataset.GetDriver() != nullptr && dataset.GetDriver()->GetDescription() == name;
}

std::string_view metadata(GDALMajorObject& object, const char* name, const char* domain) {
  const char* value = object.GetMetadataItem(name, domain);
  return value != nullptr ? value : "";
}

CPLStringList to_gdal(const std::vector<std::string>& strings) {
  CPLStringList list;
  for (const std::string& text : strings) list.AddString(text.c_str());
  return list;
}

GDALDataType to_gdal(SampleType type) {
  constexpr std::array kTypes{GDT_Byte, GDT_Int16, GDT_UInt16, GDT_Float32, GDT_Float64};
  return kTypes.at(static_cast<std::size_t>(type));
}

}  // namespace geocluster
