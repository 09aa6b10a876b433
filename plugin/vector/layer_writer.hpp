#pragma once

#include <ogrsf_frmts.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/gdal/errors.hpp"
#include "geocluster/plugin/vector/vector_format.hpp"

namespace geocluster {

struct ReleaseDefinition {
  void operator()(OGRFeatureDefn* definition) const { definition->Release(); }
};
using Definition = std::unique_ptr<OGRFeatureDefn, ReleaseDefinition>;

/// With no fields and no geometry.
Definition make_definition(const std::string& layer_name);
/// The `given` name, or else that of the file.
std::string layer_name_for(const std::string& file, const std::string& given = "");
/// Returns its index.
int add_field(OGRFeatureDefn& definition, const std::string& name, OGRFieldType type);
/// `crs` is WKT, or empty.
void add_geometry_field(OGRFeatureDefn& definition, OGRwkbGeometryType type, const std::string& crs,
                        const char* name = "");

/// Takes a feature, and may take its geometries.
using FeatureSink = std::function<void(OGRFeature&)>;

/// A layer to be written.
struct LayerContents {
  Definition definition;
  /// Shows the sink each feature, as often as it is called, from one thread at a time.
  std::function<void(const FeatureSink&)> produce{};
  std::size_t count = 0;  ///< 0 if it is not known, and `produce` reports the progress.
  /// The fields are wide enough for a Shapefile already, which spares a pass over the features.
  bool is_sized = false;
  bool is_wound = false;                ///< Rings run the way that the format wants.
  bool lacks_geometries = false;        ///< Some features may have none.
  bool has_location_in_fields = false;  ///< So a table may do without the geometries.
  std::string id_column{};              ///< If there is one, the features' ids are kept.
  bool has_own_ids = false;       ///< They are not mere positions, although they have no column.
  GDALDataset* origin = nullptr;  ///< Of the fields' domains.
  CSLConstList metadata = nullptr;
};

/// Writes `file`, which is to become the format's output. Fields are renamed, widened or written as
/// text where the format needs that, with a note. Throws Error sooner than lose a value or a
/// feature.
void write_layer(const LayerContents& contents, const VectorFormat& format,
                 const std::filesystem::path& file, Notes& notes, const Progress& progress);

}  // namespace geocluster
