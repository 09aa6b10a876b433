#pragma once

#include <cpl_error.h>

#include <functional>

#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster::driver {

/// Runs `work`, and tells GDAL of whatever it throws, as a failure of the dataset `name`.
CPLErr guarded(const char* name, const std::function<void()>& work) noexcept;

void warn_of(const char* name, const Notes& notes);

}  // namespace geocluster::driver
