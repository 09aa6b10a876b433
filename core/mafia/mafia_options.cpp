#include "geocluster/core/mafia/mafia_options.hpp"

#include "geocluster/core/mafia/range_table.hpp"

namespace geocluster {

OptionTable declare_options(MafiaOptions& options) {
  // Bins of whole levels can number almost twice those that are asked for.
  constexpr std::uint64_t kMostBins = mafia::kMaxBins / 2;
  return {
      {.name = "alpha",
       .placeholder = "F",
       .label = "Density threshold, alpha (times uniform)",
       .help = "A window is dense if it holds this many times what uniform data would. This or any "
               "of the next five selects the paper's grid, where the default is 1.5. Otherwise the "
               "grid and the density are chosen from the data.",
       .value = bind::real(options.alpha, 1e-6, 1e6)},
      {.name = "beta",
       .placeholder = "F",
       .label = "Merging threshold, beta (share of height)",
       .help = "Neighbouring windows merge if their heights differ by at most this share. Default: "
               "0.25.",
       .value = bind::real(options.beta, 0, 1)},
      {.name = "bins",
       .placeholder = "N",
       .label = "Histogram bins in a band",
       .help = "Bins in each band's histogram. Default: 1000.",
       .value = bind::integer(options.bins, 2, kMostBins)},
      {.name = "windows",
       .placeholder = "N",
       .label = "Windows in a band",
       .help = "Windows in each band before they merge. Default: 100.",
       .value = bind::integer(options.windows, 2, kMostBins)},
      {.name = "uniform-windows",
       .placeholder = "N",
       .label = "Windows in a uniform band",
       .help = "Windows to cut a band into if all of them merge. Default: 5.",
       .value = bind::integer(options.uniform_windows, 1, kMostBins)},
      {.name = "keep-redundant",
       .label = "Keep redundant clusters",
       .help = "Also keep clusters that lie mostly within those before them.",
       .value = bind::flag(options.keeps_redundant)},
      {.name = "max-work",
       .placeholder = "N",
       .label = "Limit of the search (steps)",
       .help = "Most steps in the search for dense units. Each intersects two bitmaps.",
       .value = bind::integer(options.most_work, 1, std::uint64_t{1} << 31)},
  };
}

}  // namespace geocluster
