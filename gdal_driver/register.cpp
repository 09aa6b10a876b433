// What every GDAL program loads. The engine's libraries take some milliseconds to start, so it is
// loaded only when a dataset is opened.

#include <dlfcn.h>
#include <gdal_priv.h>

#include <filesystem>

#include "geocluster/gdal_driver/names.hpp"

namespace geocluster::driver {

/// Written by write_open_options.cpp.
const char* built_open_option_list();

namespace {

int identify(GDALOpenInfo* file) {
  const char* name = file->pszFilename;
  return is_connection(name) || (file->fpL != nullptr && is_description(name)) ? TRUE : FALSE;
}

/// It lies beside this file, which GDAL may have found through a link.
std::filesystem::path find_engine() {
  Dl_info self{};
  dladdr(kName, &self);
  return std::filesystem::weakly_canonical(self.dli_fname).replace_filename(GEOCLUSTER_ENGINE);
}

void add_driver() {
  // Now, since the name of this file may be relative to the working directory.
  static const std::filesystem::path kEngine = find_engine();
  auto driver = std::make_unique<GDALDriver>();
  driver->SetDescription(kName);
  driver->SetMetadataItem(GDAL_DCAP_RASTER, "YES");
  driver->SetMetadataItem(GDAL_DCAP_VIRTUALIO, "YES");
  driver->SetMetadataItem(GDAL_DMD_LONGNAME, "Classification by geocluster");
  driver->SetMetadataItem(GDAL_DMD_CONNECTION_PREFIX, kPrefix);
  driver->SetMetadataItem(GDAL_DMD_EXTENSION, kExtension);
  driver->SetMetadataItem(GDAL_DMD_OPENOPTIONLIST, built_open_option_list());
  driver->pfnIdentify = identify;
  driver->pfnOpen = [](GDALOpenInfo* file) -> GDALDataset* {
    void* open =
        identify(file) != FALSE ? CPLGetSymbol(kEngine.c_str(), "geocluster_open") : nullptr;
    return open != nullptr ? reinterpret_cast<GDALDataset* (*)(GDALOpenInfo*)>(open)(file)
                           : nullptr;
  };
  GetGDALDriverManager()->RegisterDriver(driver.release());
}

}  // namespace
}  // namespace geocluster::driver

// NOLINTNEXTLINE(readability-identifier-naming): GDAL derives it from the name of the file.
extern "C" [[gnu::visibility("default")]] void GDALRegister_GEOCLUSTER() try {
  using namespace geocluster::driver;
  if (GDAL_CHECK_VERSION(kName) && GDALGetDriverByName(kName) == nullptr) add_driver();
} catch (const std::exception& error) {
  CPLError(CE_Failure, CPLE_AppDefined, "cannot load geocluster's driver: %s", error.what());
}
