#include "geocluster/plugin/gdal/layer_count.hpp"

#include <algorithm>

#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster {

LayerCount count_layers(const std::string& file) {
  const GdalErrors quiet("");
  const Dataset dataset(GDALDataset::Open(file.c_str(), GDAL_OF_VECTOR | GDAL_OF_RASTER));
  if (!dataset) return {};
  const int styles = dataset->GetLayerByName("layer_styles") != nullptr ? 1 : 0;
  const std::size_t own_raster = dataset->GetRasterCount() > 0 ? 1 : 0;
  return {dataset->GetLayerCount() - styles, std::max(own_raster, subdatasets_of(*dataset).size())};
}

}  // namespace geocluster
