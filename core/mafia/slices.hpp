#pragma once

#include <vector>

#include "geocluster/core/fit_options.hpp"
#include "geocluster/core/mafia/pilot.hpp"

namespace geocluster::mafia {

/// The grid for samples that blend into each other, as pixels do. It cuts a few of `bands` where
/// that most lowers the squared error, keeps the dense units, and groups them into boxes that do
/// not overlap. It gives rules for each number of boxes that is `wanted`, up to 254; or if the
/// values run out sooner, for the most that they allow.
std::vector<std::vector<Rule>> find_slices(const Pilot& pilot,
                                           const std::vector<Histogram>& histograms,
                                           const std::vector<std::uint32_t>& bands,
                                           ClassRange wanted);

}  // namespace geocluster::mafia
