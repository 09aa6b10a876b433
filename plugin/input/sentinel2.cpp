#include "geocluster/plugin/input/sentinel2.hpp"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/errors.hpp"
#include "geocluster/plugin/input/band_folder.hpp"
#include "geocluster/plugin/input/band_names.hpp"

namespace geocluster {
namespace {

// In the order of the metadata's band_id.
constexpr std::array kBands{"b1", "b2",  "b3", "b4",  "b5",  "b6", "b7",
                            "b8", "b8a", "b9", "b10", "b11", "b12"};

/// Reflectance = (stored + offset) / quantification.
class Calibration {
 public:
  explicit Calibration(const std::string& metadata) : metadata_(metadata) {
    const GdalErrors errors("cannot read " + metadata);
    const CPLXMLTreeCloser tree(CPLParseXMLFile(metadata.c_str()));
    errors.check(tree != nullptr);
    CPLStripXMLNamespace(tree.get(), nullptr, TRUE);

    const auto find_any = [&](std::initializer_list<const char*> names) -> const CPLXMLNode* {
      for (const char* name : names) {
        const std::string anywhere = std::string("=") + name;
        if (const CPLXMLNode* node = CPLSearchXMLNode(tree.get(), anywhere.c_str())) return node;
      }
      return nullptr;
    };
    quantification_ = number_in(find_any({"BOA_QUANTIFICATION_VALUE", "QUANTIFICATION_VALUE",
                                          "L2A_BOA_QUANTIFICATION_VALUE"}),
                                "QUANTIFICATION_VALUE");
    if (quantification_ < 1) throw damaged("QUANTIFICATION_VALUE");
    // Products before baseline 04.00 have none.
    for (const CPLXMLNode* node = find_any({"BOA_ADD_OFFSET", "RADIO_ADD_OFFSET"}); node != nullptr;
         node = node->psNext) {
      if (node->eType != CXT_Element) continue;
      offsets_[CPLGetXMLValue(node, "band_id", "")] = number_in(node, node->pszValue);
    }
  }

  BandUnits units(const std::string& band) const {
    const auto id = std::ranges::find(kBands, band_key(band)) - kBands.begin();
    const auto offset = offsets_.find(std::to_string(id));
    if (offset == offsets_.end() && !offsets_.empty()) throw damaged("offset of " + band);
    return {1 / quantification_, offsets_.empty() ? 0 : offset->second / quantification_};
  }

 private:
  Error damaged(const std::string& item) const {
    return Error{
        fmt::format("{} is damaged: it has no usable {}; download it again", metadata_, item)};
  }

  double number_in(const CPLXMLNode* node, const std::string& item) const {
    const std::optional<double> value =
        parse_real(CPLString(CPLGetXMLValue(node, nullptr, "")).Trim());
    if (!value || !std::isfinite(*value)) throw damaged(item);
    return *value;
  }

  std::string metadata_;
  double quantification_ = 0;
  std::map<std::string, double> offsets_;
};

}  // namespace

bool is_sentinel2_metadata(const std::string& path) {
  const std::string name = lower_case(CPLGetFilename(path.c_str()));
  return name == "mtd_msil1c.xml" || name == "mtd_msil2a.xml";
}

std::vector<InputFile> sentinel2_files(const std::string& metadata) {
  const Calibration calibration(metadata);
  const std::string product = CPLGetDirname(metadata.c_str());
  std::vector<InputFile> files = pick_band_files(list_folder(product, /*recursive=*/true), product);
  if (files.empty()) throw Error(fmt::format("{} has no band files; download it again", product));
  for (InputFile& file : files) {
    file.product = {metadata};
    if (file.on_request) continue;
    const std::string band = parse_band_file(file.path).value_or(BandFile{}).band;
    file.units = calibration.units(band);
    file.on_request = !is_usual_band(band, Sensor::kSentinel2);
  }
  return files;
}

}  // namespace geocluster
