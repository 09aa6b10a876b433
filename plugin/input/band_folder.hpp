#pragma once

#include <string>
#include <vector>

#include "geocluster/plugin/input/input_files.hpp"

namespace geocluster {

/// These three see into archives and GDAL's other virtual file systems.
bool exists(const std::string& path);
bool is_folder(const std::string& path);
/// Full names, sorted, without hidden ones.
std::vector<std::string> list_folder(const std::string& folder, bool recursive = false);

/// The finest file of each spectral band among `paths`, in order of band, and then the one that
/// tells the clouds. Empty if there is no spectral band. Throws if they are of several scenes;
/// messages call them `name`.
std::vector<InputFile> pick_band_files(const std::vector<std::string>& paths,
                                       const std::string& name);

}  // namespace geocluster
