#pragma once

#include <cpl_vsi.h>

#include <cstdint>

namespace geocluster {

/// Where the data of a classic netCDF file (CDF-1, 2 or 5) end, by its header. Neither GDAL nor
/// libnetcdf tells. 0 if the header is damaged, which they do report.
std::uint64_t classic_netcdf_size(VSILFILE& file);

}  // namespace geocluster
