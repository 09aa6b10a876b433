// Decodes rasters with GDAL on all cores, and throws the pixels away: the floor for any program
// that reads them. Each thread has its own handles, which is faster than GDAL's own threads.
//
//   decode_bench RASTER...

#include <tbb/enumerable_thread_specific.h>

#include <iostream>

#include "geocluster/core/parallel.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"
#include "geocluster/plugin/gdal/tiling.hpp"

namespace geocluster {
namespace {

void decode(const std::string& path) {
  tbb::enumerable_thread_specific<Dataset> handles([&] { return open_raster(path); });
  GDALRasterBand& first = *handles.local()->GetRasterBand(1);
  const Tiling blocks{size_of(*handles.local()), block_of(first)};
  const std::size_t bytes = blocks.tile.pixels() * decoded_pixel_bytes(*handles.local(), 1);
  tbb::enumerable_thread_specific<std::vector<std::byte>> buffers(bytes);
  parallel_each(blocks.count(), [&](std::size_t i) {
    const ReadSettings settings;
    const GdalErrors errors("cannot read " + path);
    for (GDALRasterBand* band : handles.local()->GetBands()) {
      errors.check(band->ReadBlock(static_cast<int>(i % blocks.columns()),
                                   static_cast<int>(i / blocks.columns()), buffers.local().data()));
    }
  });
}

}  // namespace
}  // namespace geocluster

int main(int argc, char** argv) {
  try {
    GDALAllRegister();
    tbb::parallel_for(1, argc, [&](int i) { geocluster::decode(argv[i]); });
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
