#include "geocluster/plugin/vector/layer_check.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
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

LayerTraits traits_of(GDALDataset& written, const LayerTraits& given, const VectorFormat& format) {
  // These hold anything, or have been checked before.
  const bool is_trusted = format.is("GPKG") || format.is("CSV") ||
                          (format.is("ESRI Shapefile") && !given.has_m && !given.has_curves);
  LayerTraits found = is_trusted ? given : LayerTraits();
  found.features = 0;
  for (OGRLayer* layer : written.GetLayers()) {
    if (is_trusted) {
      found.features += static_cast<std::size_t>(layer->GetFeatureCount());
    } else {
      for (const auto& feature : *layer) found.include(*feature);
    }
  }
  return found;
}

/// Whether it now passes for longitude and latitude, although it is not.
bool is_misplaced(OGRLayer& written, OGRFeatureDefn& given, const VectorFormat& format) {
  if (given.GetGeomFieldCount() == 0) return false;
  const OGRSpatialReference* own = given.GetGeomFieldDefn(0)->GetSpatialRef();
  if (own == nullptr) return format.is("KML") || format.is("LIBKML");
  const OGRSpatialReference* read = written.GetSpatialRef();
  OGREnvelope box;
  return own->IsGeographic() == FALSE && read != nullptr && read->IsGeographic() != FALSE &&
         written.GetExtent(&box) == OGRERR_NONE && std::max(-box.MinY, box.MaxY) > 90;
}

}  // namespace

void LayerTraits::include(const OGRFeature& feature) {
  ++features;
  for (int f = 0; f < feature.GetFieldCount(); ++f) {
    const OGRFieldDefn& field = *feature.GetFieldDefnRef(f);
    if (field.GetType() != OFTString || !feature.IsFieldSetAndNotNull(f)) continue;
    const char* text = feature.GetFieldAsString(f);
    if (field.GetSubType() == OFSTNone) longest_text = std::max(longest_text, trimmed(text).size());
    if (CPLIsUTF8(text, -1) != FALSE) continue;
    throw Error(fmt::format(
        "the input's field {} is not in UTF-8; name its encoding, as in -oo ENCODING=CP1252",
        field.GetNameRef()));
  }
  const OGRGeometry* geometry = feature.GetGeometryRef();
  if (geometry == nullptr || geometry->IsEmpty() != FALSE) return;
  has_z = has_z || geometry->Is3D() != FALSE;
  has_m = has_m || geometry->IsMeasured() != FALSE;
  has_curves = has_curves || geometry->hasCurveGeometry(TRUE) != FALSE;
}

void require_whole_layer(const LayerContents& contents, const LayerTraits& given,
                         const VectorFormat& format, const fs::path& file, Notes& notes) {
  const std::string failure = "cannot write " + format.output();
  for (const auto& entry : fs::recursive_directory_iterator(file.parent_path())) {
    if (entry.is_regular_file()) require_room_after(entry, failure);
  }
  if (metadata(format.driver(), GDAL_DCAP_OPEN).empty()) return;

  const GdalErrors errors(failure + ", since it does not read back");
  const std::string name = (format.is("CSV") ? "CSV:" : "") + file.string();
  const Dataset written(GDALDataset::Open(name.c_str(), GDAL_OF_VECTOR));
  errors.check(written != nullptr);
  const LayerTraits found = traits_of(*written, given, format);
  errors.check();
  const auto refuse_if = [&](bool is_lost, const std::string& what) {
    if (is_lost) {
      throw Error(
          fmt::format("{}: its format {}; write a GeoPackage (.gpkg) instead", failure, what));
    }
  };
  refuse_if(found.features < given.features,
            fmt::format("kept only {} of {} features, perhaps for lack of a geometry",
                        found.features, given.features));
  refuse_if(found.longest_text < given.longest_text,
            fmt::format("cuts a text of {} bytes short", given.longest_text));
  refuse_if(written->GetLayerCount() > 0 &&
                is_misplaced(*written->GetLayer(0), *contents.definition, format),
            "cannot say what coordinate system this is");
  if (contents.has_location_in_fields) return;
  refuse_if(given.has_z && !found.has_z, "drops the geometries' Z");
  refuse_if(given.has_m && !found.has_m, "drops the geometries' M");
  if (given.has_curves && !found.has_curves) {
    notes.push_back(format.output() +
                    " cannot hold curves, so it has straight segments along them");
  }
}

}  // namespace geocluster
