#pragma once

#include <filesystem>
#include <string>

#include "geocluster/core/model.hpp"

namespace geocluster {

/// The model must hold its covariances. Messages call the file `name`.
void write_model(const Model& model, const std::filesystem::path& file, const std::string& name);

/// Throws an Error that names the field at fault.
Model read_model(const std::string& path);

/// Throws an Error that starts with `option` if so many covariances would pass the limits.
void require_covariances_fit(std::size_t classes, std::size_t bands, const std::string& option);

}  // namespace geocluster
