#include "geocluster/gdal_driver/map_dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geocluster/gdal_driver/map_band.hpp"
#include "geocluster/gdal_driver/reporting.hpp"
#include "geocluster/plugin/gdal/sources.hpp"
#include "geocluster/plugin/output/tiled_raster.hpp"

namespace geocluster::driver {
namespace {

class Overview final : public GDALDataset {
 public:
  Overview(MapContents& contents, Size size) {
    nRasterXSize = size.width;
    nRasterYSize = size.height;
    SetBand(1, new MapBand(*this, contents, {}));
  }
};

/// A dataset with no bands, which holds the georeferencing.
Dataset frame_of(const MapGrid& grid) {
  const GdalErrors errors("cannot georeference the map");
  GDALDriver* memory = errors.checked(GetGDALDriverManager()->GetDriverByName("MEM"));
  Dataset frame(errors.checked(
      memory->Create("", grid.size().width, grid.size().height, 0, GDT_Byte, nullptr)));
  grid.georeference(*frame);
  return frame;
}

class MapDataset final : public GDALDataset {
 public:
  MapDataset(const std::string& name, const Request& request)
      : description_file_(request.description_file),
        contents_{name, std::make_unique<Classification>(request)} {
    const MapGrid& grid = contents_.classification->layout().grid;
    frame_ = frame_of(grid);
    for (const char* domain : {"", "RPC", "GEOLOCATION"}) {
      CPLStringList items(CSLDuplicate(frame_->GetMetadata(domain)));
      if (!items.empty()) GDALDataset::SetMetadata(items.List(), domain);
    }
    int listed = 0;
    for (const std::filesystem::path& file : contents_.classification->files()) {
      GDALDataset::SetMetadataItem(fmt::format("FILE_{}", ++listed).c_str(), file.c_str(),
                                   kInputsDomain);
    }
    // A VRT keeps this name, and may be opened from another folder.
    sDescription = description_file_.empty() ? kPrefix + request.inputs.front() : name;
    nRasterXSize = grid.size().width;
    nRasterYSize = grid.size().height;
    SetBand(1, new MapBand(*this, contents_, add_overviews(grid.size())));
    warn_of(name.c_str(), contents_.classification->take_notes());
  }

#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 12, 0)
  CPLErr GetGeoTransform(GDALGeoTransform& to) const override {
    return frame_->GetGeoTransform(to);
  }
#else
  CPLErr GetGeoTransform(double* to) override { return frame_->GetGeoTransform(to); }
#endif
  const OGRSpatialReference* GetSpatialRef() const override { return frame_->GetSpatialRef(); }
  const OGRSpatialReference* GetGCPSpatialRef() const override {
    return frame_->GetGCPSpatialRef();
  }
  int GetGCPCount() override { return frame_->GetGCPCount(); }
  const GDAL_GCP* GetGCPs() override { return frame_->GetGCPs(); }

  /// Never the image, since GDAL deletes what is listed here when it deletes or replaces a dataset.
  char** GetFileList() override {
    return description_file_.empty() ? nullptr : CSLAddString(nullptr, description_file_.c_str());
  }

 protected:
  /// At its exit, GDAL closes what is still open in any order, but calls this first.
  int CloseDependentDatasets() override {
    return std::exchange(contents_.classification, nullptr) ? TRUE : FALSE;
  }

 private:
  /// Each is half the size of the one before, down to one block.
  std::vector<GDALRasterBand*> add_overviews(Size size) {
    std::vector<GDALRasterBand*> bands;
    while (std::max(size.width, size.height) > TiledRaster::kTile.width) {
      size = {(size.width + 1) / 2, (size.height + 1) / 2};
      bands.push_back(overviews_.emplace_back(new Overview(contents_, size))->GetRasterBand(1));
    }
    return bands;
  }

  std::string description_file_;
  MapContents contents_;
  Dataset frame_;
  std::vector<std::unique_ptr<Overview>> overviews_;
};

}  // namespace

Dataset open_map_dataset(const std::string& name, CSLConstList open_options) {
  return Dataset(new MapDataset(name, read_request(name, open_options)));
}

}  // namespace geocluster::driver
