#pragma once

#include <gdal_priv.h>
#include <gdal_rat.h>

#include <memory>
#include <vector>

#include "geocluster/gdal_driver/classification.hpp"

namespace geocluster::driver {

/// What a map's band shares with those of its overviews.
struct MapContents {
  MapContents(const Request& request, std::string own_name);

  std::string name;
  std::unique_ptr<Classification> classification;  ///< Null once its files are closed.
  MapLegend legend;
  GDALColorTable palette;
  CPLStringList category_names;
  GDALDefaultRasterAttributeTable table;
};

/// The map at the size of its dataset. If that is smaller, each pixel has the class under its
/// centre.
class MapBand final : public GDALRasterBand {
 public:
  MapBand(GDALDataset& dataset, MapContents& contents, std::vector<GDALRasterBand*> overviews);

  double GetNoDataValue(int* has_nodata) override;
  GDALColorInterp GetColorInterpretation() override { return GCI_PaletteIndex; }
  GDALColorTable* GetColorTable() override { return &contents_.palette; }
  char** GetCategoryNames() override { return contents_.category_names.List(); }
  GDALRasterAttributeTable* GetDefaultRAT() override { return &contents_.table; }
  int GetOverviewCount() override { return static_cast<int>(overviews_.size()); }
  GDALRasterBand* GetOverview(int index) override;

 protected:
  CPLErr IReadBlock(int column, int row, void* pixels) override;
  CPLErr IRasterIO(GDALRWFlag direction, int x, int y, int width, int height, void* pixels,
                   int buffer_width, int buffer_height, GDALDataType type, GSpacing pixel_step,
                   GSpacing row_step, GDALRasterIOExtraArg* extra) override;

 private:
  Size size() const { return {nRasterXSize, nRasterYSize}; }

  MapContents& contents_;
  std::vector<GDALRasterBand*> overviews_;
};

}  // namespace geocluster::driver
