#pragma once

#include "geocluster/core/mafia/searcher.hpp"

namespace geocluster::mafia {

/// MAFIA with no parameters: on hills or on slices, whichever describe the pilot better.
Outcome choose_grid(Searcher& searcher, const FitPlan& plan, const Progress& progress);

}  // namespace geocluster::mafia
