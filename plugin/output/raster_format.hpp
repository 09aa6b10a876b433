#pragma once

#include <gdal_priv.h>

#include <filesystem>
#include <string>
#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {

/// Creation options, with what a class map needs of `format` wherever they are silent.
/// GDAL may compress on as many threads as the current arena has.
CPLStringList with_defaults(std::string_view format, const std::vector<std::string>& options);

/// The GDAL format and creation options that a class map is wanted in.
class RasterFormat {
 public:
  /// With no `name`, the extension of `output` decides. Throws UsageError.
  RasterFormat(const std::string& name, const std::filesystem::path& output,
               std::vector<std::string> creation_options);

  const std::string& output() const { return output_; }
  /// Whether a TiledRaster is already in this format.
  bool is_native() const;

  /// Copies a class map into this format, and reads it back to be sure that it is the same map.
  void convert(const std::filesystem::path& from, const std::filesystem::path& to, Notes& notes,
               const Progress& progress) const;

 private:
  std::string_view name() const { return driver_->GetDescription(); }

  std::string output_;
  GDALDriver* driver_;
  std::vector<std::string> options_;
};

}  // namespace geocluster
