#include "geocluster/plugin/gdal/dataset.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

void require_bands(GDALDataset& dataset, const std::string& path) {
  if (dataset.GetRasterCount() > 0) return;
  std::string names;
  for (int i = 1;; ++i) {
    const std::string key = fmt::format("SUBDATASET_{}_NAME", i);
    const std::string_view name = metadata(dataset, key.c_str(), "SUBDATASETS");
    if (name.empty()) break;
    names += fmt::format("\n  '{}'", name);
  }
  if (names.empty()) throw Error(fmt::format("{} has no raster bands", path));
  throw Error(fmt::format("{} holds subdatasets, not bands; give one of these as the input:{}",
                          path, names));
}

/// GDAL takes a short ENVI file for a sparse one, and reads zeros past its end.
void require_whole_envi(GDALDataset& dataset, const std::string& path) {
  GDALDataset::RawBinaryLayout layout;
  VSIStatBufL file;
  if (!has_driver(dataset, "ENVI") || metadata(dataset, "file_compression", "ENVI") == "1" ||
      !dataset.GetRawBinaryLayout(layout) || VSIStatL(layout.osRawFilename.c_str(), &file) != 0) {
    return;
  }
  const std::int64_t expected = static_cast<std::int64_t>(layout.nImageOffset) +
                                std::int64_t{dataset.GetRasterXSize()} * dataset.GetRasterYSize() *
                                    dataset.GetRasterCount() *
                                    GDALGetDataTypeSizeBytes(layout.eDataType);
  if (file.st_size < expected) {
    throw Error(fmt::format("{} is truncated: it has {} of the {} bytes that its header declares",
                            path, file.st_size, expected));
  }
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
  require_whole_envi(*dataset, path);
  return dataset;
}

std::vector<std::filesystem::path> files_of(GDALDataset& dataset) {
  const GdalErrors ignored("");
  std::set<std::string> files;
  collect_files(dataset, files);
  return {files.begin(), files.end()};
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
