#pragma once

#include <gdal_priv.h>

#include <string>
#include <string_view>
#include <vector>

namespace geocluster {

/// The GDAL format and options that a layer is wanted in.
class VectorFormat {
 public:
  /// With no `name`, the extension of `output` decides. Throws UsageError.
  VectorFormat(const std::string& name, std::string output,
               const std::vector<std::string>& creation_options = {},
               const std::vector<std::string>& layer_options = {});

  const std::string& output() const { return output_; }
  GDALDriver& driver() const { return *driver_; }
  bool is(std::string_view name) const { return driver_->GetDescription() == name; }
  const CPLStringList& creation_options() const { return creation_options_; }
  const CPLStringList& layer_options() const { return layer_options_; }
  bool has_layer_option(const char* name) const;
  bool stores(OGRFieldType type) const;

  /// Throws Error if replacing the output would lose layers other than the one to be written.
  void require_no_other_layers() const;

 private:
  std::string output_;
  GDALDriver* driver_;
  CPLStringList creation_options_;
  CPLStringList layer_options_;
};

}  // namespace geocluster
