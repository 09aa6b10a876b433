#pragma once

#include <gdal.h>

#include <string_view>

namespace geocluster::test {

inline constexpr const char* kLacksFormat = "this GDAL lacks the format";

/// conda-forge packages these two apart from GDAL.
inline bool lacks_format_of(std::string_view file) {
  return (file.ends_with(".nc") && GDALGetDriverByName("netCDF") == nullptr) ||
         (file.ends_with(".jp2") && GDALGetDriverByName("JP2OpenJPEG") == nullptr);
}

}  // namespace geocluster::test
