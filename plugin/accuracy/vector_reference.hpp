#pragma once

#include "geocluster/plugin/accuracy/reference.hpp"

namespace geocluster {

/// Each point counts once. A polygon counts for the pixels whose centres lie in it.
std::unique_ptr<Reference> open_vector_reference(const AccuracyOptions& options, const Grid& grid,
                                                 std::size_t most_bytes, Notes& notes);

}  // namespace geocluster
