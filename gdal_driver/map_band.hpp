#pragma once

#include <gdal_priv.h>
#include <gdal_rat.h>

#include <memory>
#include <vector>

#include "geocluster/gdal_driver/classification.hpp"

namespace geocluster::driver {

/// A legend in GDAL's forms.
struct BandLegend {
  explicit BandLegend(const MapLegend& legend);

  GDALColorTable palette;
  CPLStringList category_names;
  GDALDefaultRasterAttributeTable table;
};

/// What a map's band shares with those of its overviews.
struct MapContents {
  std::string name;
  std::unique_ptr<Classification> classification;  ///< Null once its files are closed.
  std::unique_ptr<BandLegend> legend{};            ///< Null until it is asked for.
};

/// The map at the size of its dataset. If that is smaller, each pixel has the class under its
/// centre.
class MapBand final : public GDALRasterBand {
 public:
  MapBand(GDALDataset& dataset, MapContents& contents, std::vector<GDALRasterBand*> overviews);

  double GetNoDataValue(int* has_nodata) override;
  GDALColorInterp GetColorInterpretation() override { return GCI_PaletteIndex; }
  GDALColorTable* GetColorTable() override;
  char** GetCategoryNames() override;
  GDALRasterAttributeTable* GetDefaultRAT() override;
  int GetOverviewCount() override { return static_cast<int>(overviews_.size()); }
  GDALRasterBand* GetOverview(int index) override;

 protected:
  CPLErr IReadBlock(int column, int row, void* pixels) override;
  CPLErr IRasterIO(GDALRWFlag direction, int x, int y, int width, int height, void* pixels,
                   int buffer_width, int buffer_height, GDALDataType type, GSpacing pixel_step,
                   GSpacing row_step, GDALRasterIOExtraArg* extra) override;

 private:
  /// Null if the fit fails.
  BandLegend* legend();
  Size size() const { return {nRasterXSize, nRasterYSize}; }

  MapContents& contents_;
  std::vector<GDALRasterBand*> overviews_;
};

}  // namespace geocluster::driver
