#include "geocluster/core/error.hpp"
#include "geocluster/gdal_driver/map_dataset.hpp"
#include "geocluster/gdal_driver/reporting.hpp"

extern "C" [[gnu::visibility("default")]] GDALDataset* geocluster_open(GDALOpenInfo* file) {
  using namespace geocluster;
  Dataset dataset;
  driver::guarded(file->pszFilename, [&] {
    if (file->eAccess == GA_Update) {
      throw Error("it is read-only; save it with gdal_translate to change it");
    }
    dataset = driver::open_map_dataset(file->pszFilename, file->papszOpenOptions);
  });
  return dataset.release();
}
