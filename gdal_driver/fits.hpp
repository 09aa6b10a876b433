#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "geocluster/gdal_driver/request.hpp"
#include "geocluster/plugin/input/shared_cache.hpp"
#include "geocluster/plugin/jobs/class_painter.hpp"

namespace geocluster::driver {

/// Class ids, by the index of their window.
using WindowCache = SharedCache<std::size_t, Pixels>;

/// What the datasets of one request share.
struct SharedFit {
  Model model;
  Legend classes;
  std::weak_ptr<WindowCache> windows;  ///< They go with the last dataset.
};

/// A text that changes with the file. Empty if a change might not show.
std::optional<std::string> version_of(const std::filesystem::path& file);

/// Calls `fit`, unless this process has lately done so for the same request on the same `files`,
/// unchanged. VRTs, gdalwarp and QGIS all open a dataset many times. Thread-safe.
SharedFit fit_once(const Request& request, const std::set<std::filesystem::path>& files,
                   const std::function<SharedFit()>& fit);

}  // namespace geocluster::driver
