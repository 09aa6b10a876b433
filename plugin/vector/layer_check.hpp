#pragma once

#include <filesystem>

#include "geocluster/plugin/vector/vector_format.hpp"

namespace geocluster {

/// Some drivers report success although they skipped a feature, or the disk was full. Throws Error
/// unless `file` holds all its `features`.
void require_whole_layer(std::size_t features, const VectorFormat& format,
                         const std::filesystem::path& file);

}  // namespace geocluster
