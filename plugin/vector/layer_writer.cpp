#include "geocluster/plugin/vector/layer_writer.hpp"

#include <fmt/format.h>
#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "geocluster/core/error.hpp"
#include "geocluster/core/option.hpp"
#include "geocluster/plugin/gdal/grid.hpp"
#include "geocluster/plugin/vector/field_plan.hpp"
#include "geocluster/plugin/vector/layer_check.hpp"
#include "geocluster/plugin/vector/shapefile_limits.hpp"

namespace geocluster {
namespace {

using Batch = std::vector<OGRFeatureUniquePtr>;

// A batch ends at either limit.
constexpr std::size_t kBatchFeatures = 512;
constexpr std::size_t kBatchBytes = std::size_t{1} << 20;
constexpr std::ptrdiff_t kBatchesAhead = 4;

constexpr const char* kEndOfTable = "DBF_EOF_CHAR";

/// GDAL would write the mark that ends a Shapefile's table after every row, and seek back over it,
/// which takes half of its time.
bool ends_table_itself(const VectorFormat& format) {
  return format.is("ESRI Shapefile") && lower_case(format.output()).ends_with(".shp") &&
         format.layer_options().FindName(kEndOfTable) < 0;
}

/// Those that the user gave, with what keeps the layer whole wherever they are silent.
CPLStringList layer_options(const LayerContents& contents, const VectorFormat& format,
                            UniqueNames& names) {
  CPLStringList options = format.layer_options();
  const auto suggest = [&](const char* key, const std::string& value) {
    if (format.has_layer_option(key) && options.FindName(key) < 0) {
      options.SetNameValue(key, value.c_str());
    }
  };
  OGRFeatureDefn& definition = *contents.definition;
  const bool has_geometry = definition.GetGeomFieldCount() > 0;
  if (format.is("ESRI Shapefile")) {
    suggest("ENCODING", "UTF-8");
    suggest("2GB_LIMIT", "YES");
    if (ends_table_itself(format)) suggest(kEndOfTable, "NO");
  } else if (format.is("CSV")) {
    suggest("STRING_QUOTING", "IF_NEEDED");
    if (has_geometry && !contents.has_location_in_fields) suggest("GEOMETRY", "AS_WKT");
  } else if (format.is("FlatGeobuf")) {
    // Its index has no place for a feature without a geometry.
    if (contents.lacks_geometries) suggest("SPATIAL_INDEX", "NO");
  } else {
    suggest("LAUNDER", "NO");
    suggest("FID", names.take(contents.id_column.empty() ? "fid" : contents.id_column));
    const std::string own = has_geometry ? definition.GetGeomFieldDefn(0)->GetNameRef() : "";
    suggest("GEOMETRY_NAME", names.take(own.empty() ? "geom" : own));
  }
  return options;
}

class LayerWriter {
 public:
  LayerWriter(const LayerContents& contents, const VectorFormat& format,
              const std::filesystem::path& file, Notes& notes)
      : contents_(contents),
        format_(format),
        plan_(contents, format, notes),
        errors_("cannot write " + format.output(), &notes),
        dataset_(format.driver().Create(file.c_str(), 0, 0, 0, GDT_Unknown,
                                        CPLStringList(format.creation_options()).List())) {
    errors_.check(dataset_ != nullptr);
    in_transaction_ = dataset_->TestCapability(ODsCTransactions) != FALSE &&
                      dataset_->StartTransaction() == OGRERR_NONE;
    create_layer();
    create_fields();
  }

  /// Another thread reads and converts the features meanwhile.
  void write(const Progress& progress) {
    tbb::concurrent_bounded_queue<Batch> batches;
    batches.set_capacity(kBatchesAhead);
    std::atomic<bool> has_failed = false;
    OGRFeatureDefn* definition = layer_->GetLayerDefn();
    std::future<void> reader = std::async(std::launch::async, [&] {
      const auto push_end = [](auto* queue) { queue->push(Batch()); };
      const std::unique_ptr<decltype(batches), decltype(push_end)> end(&batches, push_end);
      convert_all(definition, [&](Batch batch) {
        if (has_failed) throw Cancelled();
        batches.push(std::move(batch));
      });
    });
    std::exception_ptr failure;
    for (Batch batch; batches.pop(batch), !batch.empty();) {
      try {
        if (!failure) write_batch(batch, progress);
      } catch (...) {
        failure = std::current_exception();
        has_failed = true;
      }
    }
    if (failure) std::rethrow_exception(failure);
    reader.get();
  }

  /// Returns what the file should hold.
  LayerTraits close() {
    if (in_transaction_) errors_.check(dataset_->CommitTransaction() == OGRERR_NONE);
    dataset_.reset();
    errors_.check();
    return given_;
  }

 private:
  void create_layer() {
    OGRFeatureDefn& definition = *contents_.definition;
    const int geometries = definition.GetGeomFieldCount();
    auto* crs =
        geometries > 0
            ? const_cast<OGRSpatialReference*>(definition.GetGeomFieldDefn(0)->GetSpatialRef())
            : nullptr;
    layer_ = errors_.checked(
        dataset_->CreateLayer(definition.GetName(), crs, plan_.geometry_type,
                              layer_options(contents_, format_, plan_.names).List()));
    for (int g = 1; g < geometries; ++g) {
      errors_.check(layer_->CreateGeomField(definition.GetGeomFieldDefn(g)) == OGRERR_NONE);
    }
    if (layer_->GetLayerDefn()->GetGeomFieldCount() < geometries &&
        !contents_.has_location_in_fields && !format_.is("CSV")) {
      throw Error(
          fmt::format("cannot write {}: its format has no place for geometries; write a GeoPackage "
                      "(.gpkg) instead",
                      format_.output()));
    }
    if (contents_.metadata != nullptr && format_.is("GPKG")) {
      layer_->SetMetadata(const_cast<char**>(contents_.metadata));
    }
    keeps_ids_ = (!contents_.id_column.empty() && *layer_->GetFIDColumn() != '\0') ||
                 (contents_.has_own_ids && format_.is("GeoJSON"));
  }

  void create_fields() {
    for (OGRFieldDefn& field : plan_.fields) {
      copy_domain(field);
      const int before = layer_->GetLayerDefn()->GetFieldCount();
      errors_.check(layer_->CreateField(&field) == OGRERR_NONE);
      const bool is_new = layer_->GetLayerDefn()->GetFieldCount() > before;
      const int target =
          is_new ? before : layer_->GetLayerDefn()->GetFieldIndex(field.GetNameRef());
      if (target < 0 || layer_->GetLayerDefn()->GetFieldIndexCaseSensitive(
                            layer_->GetLayerDefn()->GetFieldDefn(target)->GetNameRef()) != target) {
        throw Error(fmt::format("cannot write {}: its format has no place for the field {}",
                                format_.output(), field.GetNameRef()));
      }
      const auto source = static_cast<int>(targets_.size());
      const bool is_retyped =
          field.GetType() != contents_.definition->GetFieldDefn(source)->GetType();
      targets_.push_back(is_retyped ? -1 : target);
      if (is_retyped) as_text_.emplace_back(source, target);
    }
  }

  void copy_domain(OGRFieldDefn& field) {
    const std::string name = field.GetDomainName();
    if (name.empty() || dataset_->GetFieldDomain(name) != nullptr) return;
    const OGRFieldDomain* domain =
        contents_.origin != nullptr ? contents_.origin->GetFieldDomain(name) : nullptr;
    std::string ignored;
    if (domain == nullptr || dataset_->TestCapability(ODsCAddFieldDomain) == FALSE ||
        !dataset_->AddFieldDomain(std::unique_ptr<OGRFieldDomain>(domain->Clone()), ignored)) {
      field.SetDomainName("");
    }
  }

  void convert_all(OGRFeatureDefn* definition, const std::function<void(Batch)>& deliver) {
    Batch batch;
    std::size_t bytes = 0;
    std::optional<ShapefileSize> size;
    if (format_.is("ESRI Shapefile")) size.emplace(format_.output());
    for (int f = 0; size && f < definition->GetFieldCount(); ++f) {
      size->add_field(*definition->GetFieldDefn(f));
    }
    contents_.produce([&](OGRFeature& feature) {
      given_.include(feature);
      if (size) size->add(feature.GetGeometryRef());
      OGRFeature& copy = *batch.emplace_back(OGRFeature::CreateFeature(definition));
      copy.SetFieldsFrom(&feature, targets_.data());
      for (const auto& [source, target] : as_text_) {
        if (feature.IsFieldSetAndNotNull(source)) {
          copy.SetField(target, as_text(feature, source).c_str());
        }
      }
      for (int g = 0; g < std::min(feature.GetGeomFieldCount(), copy.GetGeomFieldCount()); ++g) {
        OGRGeometry* geometry = feature.StealGeometry(g);
        bytes += geometry != nullptr ? geometry->WkbSize() : 0;
        copy.SetGeomFieldDirectly(g, geometry);
      }
      if (keeps_ids_) copy.SetFID(feature.GetFID());
      if (batch.size() < kBatchFeatures && bytes < kBatchBytes) return;
      deliver(std::exchange(batch, {}));
      bytes = 0;
    });
    if (!batch.empty()) deliver(std::move(batch));
  }

  void write_batch(const Batch& batch, const Progress& progress) {
    for (const OGRFeatureUniquePtr& feature : batch) {
      errors_.check(layer_->CreateFeature(feature.get()) == OGRERR_NONE);
    }
    written_ += batch.size();
    const auto count = static_cast<double>(contents_.count);
    progress.report(count > 0 ? static_cast<double>(written_) / count : 0);
  }

  const LayerContents& contents_;
  const VectorFormat& format_;
  FieldPlan plan_;
  GdalErrors errors_;
  Dataset dataset_;
  OGRLayer* layer_ = nullptr;
  bool in_transaction_ = false;
  bool keeps_ids_ = false;
  std::vector<int> targets_;  ///< Of each field, or -1 if it is among `as_text_`.
  std::vector<std::pair<int, int>> as_text_;
  std::size_t written_ = 0;
  LayerTraits given_;
};

}  // namespace

Definition make_definition(const std::string& layer_name) {
  Definition definition(OGRFeatureDefn::CreateFeatureDefn(layer_name.c_str()));
  definition->Reference();
  definition->SetGeomType(wkbNone);
  return definition;
}

std::string layer_name_for(const std::string& file, const std::string& given) {
  return given.empty() ? std::filesystem::path(file).stem().string() : given;
}

int add_field(OGRFeatureDefn& definition, const std::string& name, OGRFieldType type) {
  const OGRFieldDefn field(name.c_str(), type);
  definition.AddFieldDefn(&field);
  return definition.GetFieldCount() - 1;
}

void add_geometry_field(OGRFeatureDefn& definition, OGRwkbGeometryType type, const std::string& crs,
                        const char* name) {
  OGRGeomFieldDefn field(name, type);
  if (!crs.empty()) {
    OGRSpatialReference* parsed = parse_crs(crs).Clone();
    field.SetSpatialRef(parsed);
    parsed->Release();
  }
  definition.AddGeomFieldDefn(&field);
}

void write_layer(const LayerContents& contents, const VectorFormat& format,
                 const std::filesystem::path& file, Notes& notes, const Progress& progress) {
  // Rewinding compares each ring of a polygon with every other.
  const CPLConfigOptionSetter rewinding("SHAPE_REWIND_ON_WRITE", contents.is_wound ? "NO" : "YES",
                                        true);
  LayerWriter writer(contents, format, file, notes);
  writer.write(progress);
  const LayerTraits given = writer.close();
  if (ends_table_itself(format)) {
    // A full disk shows when the layer is checked.
    std::ofstream(std::filesystem::path(file).replace_extension(".dbf"), std::ios::app) << '\x1A';
  }
  // GDAL gives a Shapefile's parts lower-case extensions.
  const auto lowered =
      std::filesystem::path(file).replace_extension(lower_case(file.extension().string()));
  if (std::filesystem::exists(lowered)) std::filesystem::rename(lowered, file);
  require_whole_layer(contents, given, format, file, notes);
}

}  // namespace geocluster
