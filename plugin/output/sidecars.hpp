#pragma once

#include <filesystem>
#include <vector>

namespace geocluster {

/// The files in which GDAL would look for the overviews, mask, legend, index and georeferencing of
/// `output`, whether or not they exist. Left from an earlier one, they would misdescribe a new.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& output);

}  // namespace geocluster
