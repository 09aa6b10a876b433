#include "geocluster/plugin/gdal/sources.hpp"

#include <cpl_minixml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

// GDAL reads no deeper.
constexpr std::size_t kMostLevels = 32;

/// A virtual raster's mention of another dataset.
struct Reference {
  std::string name;
  int band = 0;           ///< The band that reads it, or 0.
  bool relative = false;  ///< To the virtual raster's folder.
  double step = 1;        ///< Its pixels across each of the virtual raster's, if more than one.
  bool shifted = false;   ///< Its pixels are not copied to the same places.
};

Reference parse_reference(const CPLXMLNode* source, const CPLXMLNode* name) {
  const auto rectangle = [&](const char* which) {
    const auto term = [&](const char* key) {
      return CPLAtof(CPLGetXMLValue(CPLGetXMLNode(source, which), key, "0"));
    };
    return std::array{term("xSize"), term("ySize"), term("xOff"), term("yOff")};
  };
  const auto from = rectangle("SrcRect");
  const auto to = rectangle("DstRect");
  const bool warped = EQUAL(name->pszValue, "SourceDataset");
  return {.name = CPLGetXMLValue(name, nullptr, ""),
          .relative = CPLTestBool(CPLGetXMLValue(name, "relativeToVRT", "0")),
          .step = to[0] > 0 ? std::max(1.0, from[0] / to[0]) : 1,
          .shifted = warped || from != to};
}

void collect_references(const CPLXMLNode* parent, int band, std::vector<Reference>& references) {
  for (const CPLXMLNode* node = parent->psChild; node != nullptr; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset")) {
      references.push_back(parse_reference(parent, node));
      references.back().band = band;
    }
    const bool is_band = EQUAL(node->pszValue, "VRTRasterBand");
    collect_references(node, is_band ? std::stoi(CPLGetXMLValue(node, "band", "0")) : band,
                       references);
  }
}

std::vector<Reference> references_of(GDALDataset& virtual_raster) {
  std::vector<Reference> references;
  const CPLXMLTreeCloser tree(
      CPLParseXMLString(CSLGetField(virtual_raster.GetMetadata("xml:VRT"), 0)));
  if (tree) collect_references(tree.get(), 0, references);
  return references;
}

/// Adds the local files within a name such as NETCDF:"a.nc":rain or /vsizip/a.zip/b.tif.
void add_files_within(const std::string& name, const fs::path& folder, std::set<fs::path>& files) {
  static const std::regex kWrappers("^(/vsi[a-z0-9_]+/)+");
  CPLStringList parts(CSLTokenizeString2(name.c_str(), ":,{}", CSLT_HONOURSTRINGS));
  parts.InsertString(0, name.c_str());
  for (int i = 0; i < parts.size(); ++i) {
    fs::path file = folder / std::regex_replace(parts[i], kWrappers, "");
    std::error_code ignored;
    while (file.has_relative_path() && !fs::exists(file, ignored)) file = file.parent_path();
    if (!fs::is_regular_file(file, ignored)) continue;
    files.insert(file);
    if (i == 0) return;
  }
}

class SourceFinder {
 public:
  Sources find(GDALDataset& dataset) && {
    measure(dataset, 1);
    visit(dataset, 1, 1);
    return std::move(sources_);
  }

 private:
  void visit(GDALDataset& dataset, std::size_t level, double step) {
    sources_.files.merge(files_of(dataset, dataset.GetDescription()));
    if (!has_driver(dataset, "VRT")) {
      sources_.rasters.emplace_back(dataset.GetDescription());
      return;
    }
    sources_.depth = std::max(sources_.depth, level);
    std::error_code not_local;
    fs::path own = fs::canonical(dataset.GetDescription(), not_local);
    if (not_local) own = dataset.GetDescription();
    for (const Reference& reference : references_of(dataset)) {
      if (level == 1) sources_.of_band[reference.band].push_back(reference.name);
      follow(reference, reference.relative ? own.parent_path() : fs::path(), level, step);
    }
  }

  void follow(const Reference& reference, const fs::path& folder, std::size_t level, double step) {
    const std::string name = folder / reference.name;
    sources_.shifted = sources_.shifted || reference.shifted;
    if (level > kMostLevels || !seen_.insert(name).second) return;
    add_files_within(reference.name, folder, sources_.files);

    constexpr std::array<const char*, 3> kOnlyVirtual{"VRT", "GEOCLUSTER", nullptr};
    if (const Dataset nested{
            GDALDataset::Open(name.c_str(), GDAL_OF_RASTER, kOnlyVirtual.data())}) {
      visit(*nested, level + 1, step * reference.step);
      return;
    }
    if (sources_.rasters.empty()) {
      const Dataset first(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER));
      if (first && first->GetRasterCount() > 0) measure(*first, step * reference.step);
    }
    sources_.rasters.push_back(name);
  }

  void measure(GDALDataset& raster, double step) {
    const Size block = block_of(*raster.GetRasterBand(1));
    const auto shrunk = [&](int length) { return static_cast<int>(std::ceil(length / step)); };
    sources_.block = {shrunk(block.width), shrunk(block.height)};
    sources_.block_bytes = block.pixels() * decoded_pixel_bytes(raster, 1);
    sources_.shrink = static_cast<std::size_t>(std::llround(step * step));
  }

  Sources sources_;
  std::set<std::string> seen_;
};

}  // namespace

std::set<fs::path> files_of(GDALDataset& dataset, const std::string& name) {
  const CPLStringList listed(dataset.GetFileList());
  std::set<fs::path> files(listed.List(), listed.List() + listed.size());
  add_files_within(name, {}, files);
  for (CSLConstList item = dataset.GetMetadata(kInputsDomain); item != nullptr && *item != nullptr;
       ++item) {
    files.emplace(CPLParseNameValue(*item, nullptr));
  }
  return files;
}

Sources find_sources(GDALDataset& dataset) {
  const GdalErrors ignored("");
  return SourceFinder().find(dataset);
}

}  // namespace geocluster
