#include "geocluster/tests/support/layers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gdal_utils.h>

#include <stdexcept>

namespace geocluster::test {
namespace {

Dataset open_vector(const std::string& path) {
  Dataset dataset(GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR));
  if (!dataset) throw std::runtime_error("cannot open " + path);
  return dataset;
}

}  // namespace

ReadLayer::ReadLayer(const std::string& path) : dataset(open_vector(path)) {
  OGRLayer& layer = *dataset->GetLayer(0);
  for (int f = 0; f < layer.GetLayerDefn()->GetFieldCount(); ++f) {
    fields.emplace_back(layer.GetLayerDefn()->GetFieldDefn(f)->GetNameRef());
  }
  for (auto& feature : layer) features.push_back(std::move(feature));
}

std::vector<std::string> ReadLayer::texts(const std::string& field) const {
  std::vector<std::string> values;
  values.reserve(features.size());
  for (const auto& feature : features) {
    const int index = feature->GetFieldIndex(field.c_str());
    if (index < 0) throw std::runtime_error("no field " + field);
    values.emplace_back(feature->IsFieldSetAndNotNull(index) ? feature->GetFieldAsString(index)
                                                             : "null");
  }
  return values;
}

std::vector<double> ReadLayer::numbers(const std::string& field) const {
  std::vector<double> values;
  for (const std::string& text : texts(field)) {
    values.push_back(text == "null" || text.empty()
                         ? -1
                         : features[values.size()]->GetFieldAsDouble(field.c_str()));
  }
  return values;
}

std::vector<std::string> ReadLayer::shapes() const {
  std::vector<std::string> values;
  values.reserve(features.size());
  for (const auto& feature : features) {
    values.push_back(feature->GetGeometryRef() != nullptr ? feature->GetGeometryRef()->exportToWkt()
                                                          : "null");
  }
  return values;
}

std::vector<std::size_t> ReadLayer::flagged(const std::string& field) const {
  const std::vector<double> flags = numbers(field);
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == 1) positions.push_back(i);
  }
  return positions;
}

void convert(const std::string& from, const std::string& to, const Arguments& options) {
  const std::unique_ptr<GDALVectorTranslateOptions, decltype(&GDALVectorTranslateOptionsFree)>
      parsed(GDALVectorTranslateOptionsNew(to_gdal(options).List(), nullptr),
             GDALVectorTranslateOptionsFree);
  const Dataset source = open_vector(from);
  GDALDatasetH handle = source.get();
  const Dataset result(GDALDataset::FromHandle(
      GDALVectorTranslate(to.c_str(), nullptr, 1, &handle, parsed.get(), nullptr)));
  if (!result) throw std::runtime_error("cannot convert " + from);
}

std::string to_csv(const std::string& header, const Table& rows) {
  std::string text = header + "\n";
  for (const auto& row : rows) text += fmt::format("{}\n", fmt::join(row, ","));
  return text;
}

}  // namespace geocluster::test
