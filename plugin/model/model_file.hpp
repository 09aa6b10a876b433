#pragma once

#include <filesystem>
#include <string>

#include "geocluster/core/model.hpp"

namespace geocluster {

/// The model must hold its covariances. Messages call the file `name`.
void write_model(const Model& model, const std::filesystem::path& file, const std::string& name);

/// Throws an Error that names the field at fault.
Model read_model(const std::string& path);

}  // namespace geocluster
