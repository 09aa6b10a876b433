// Holds a layer's features in memory, and prints the seconds that OGR alone takes to write them:
// the floor for any program that is linked to this GDAL.
//
//   ogr_bench LAYER OUTPUT

#include <ogrsf_frmts.h>

#include <iostream>

#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/jobs/stopwatch.hpp"
#include "geocluster/plugin/vector/vector_format.hpp"

namespace geocluster {
namespace {

double time_writing(const std::string& input, const std::string& output) {
  const GdalErrors errors("cannot copy " + input);
  const Dataset source(GDALDataset::Open(input.c_str(), GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR));
  errors.check(source != nullptr);
  OGRLayer& original = *source->GetLayer(0);
  OGRFeatureDefn& definition = *original.GetLayerDefn();
  OGRSpatialReference crs = *errors.checked(original.GetSpatialRef());
  // The settings are those of write_layer().
  const CPLConfigOptionSetter as_they_are("SHAPE_REWIND_ON_WRITE", "NO", false);

  Stopwatch stopwatch;
  Dataset target(
      VectorFormat("", output).driver().Create(output.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  errors.check(target != nullptr);
  const bool in_transaction = target->TestCapability(ODsCTransactions) != FALSE &&
                              target->StartTransaction() == OGRERR_NONE;
  CPLStringList options(has_driver(*target, "ESRI Shapefile") ? to_gdal({"DBF_EOF_CHAR=NO"})
                                                              : CPLStringList());
  OGRLayer* layer =
      errors.checked(target->CreateLayer("copy", &crs, definition.GetGeomType(), options.List()));
  for (int f = 0; f < definition.GetFieldCount(); ++f) {
    layer->CreateField(definition.GetFieldDefn(f));
  }
  const double creating = stopwatch.lap();

  std::vector<OGRFeatureUniquePtr> features;
  for (const auto& feature : original) {
    features.emplace_back(OGRFeature::CreateFeature(layer->GetLayerDefn()))->SetFrom(feature.get());
  }
  stopwatch.lap();
  for (const OGRFeatureUniquePtr& feature : features) {
    errors.check(layer->CreateFeature(feature.get()) == OGRERR_NONE);
  }
  if (in_transaction) errors.check(target->CommitTransaction() == OGRERR_NONE);
  target.reset();
  return creating + stopwatch.lap();
}

}  // namespace
}  // namespace geocluster

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: ogr_bench LAYER OUTPUT");
  GDALAllRegister();
  std::cout << geocluster::time_writing(argv[1], argv[2]) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
