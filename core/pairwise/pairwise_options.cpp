#include "geocluster/core/pairwise/pairwise_options.hpp"

namespace geocluster {

OptionTable declare_options(MedoidOptions& options) {
  return {{.name = "algorithm",
           .placeholder = "NAME",
           .label = "Swap algorithm",
           .help =
               "fasterpam swaps as soon as that gains. pam is BUILD and then the best swap each "
               "time, as in R; it is slower, and no better.",
           .value = bind::choice(options.algorithm, kMedoidAlgorithmNames)}};
}

OptionTable declare_options(AffinityOptions& options) {
  return {
      {.name = "preference",
       .placeholder = "P",
       .label = "Preference (similarity units)",
       .help = "Each sample's similarity to itself, usually negative. The higher it is, the more "
               "classes. Default: the median similarity of features; for pixels, what leaves 10 to "
               "20 classes.",
       .value = bind::real(options.preference, -kMaxMagnitude, kMaxMagnitude)},
      {.name = "preference-quantile",
       .placeholder = "Q",
       .label = "Preference as a quantile (0 to 1)",
       .help = "Take this quantile of the similarities as the preference: 0 is the least, and 0.5 "
               "the median.",
       .value = bind::real(options.quantile, 0, 1),
       .prominence = Prominence::kMain},
      {.name = "damping",
       .placeholder = "F",
       .label = "Damping (share kept)",
       .help = "How much of each message is kept from the iteration before. Default: 0.9.",
       .value = bind::real(options.damping, 0.5, 0.999)},
      {.name = "stable-iterations",
       .placeholder = "N",
       .label = "Stop when stable for (iterations)",
       .help = "Stop when the exemplars have been the same for this many iterations. Default: 100.",
       .value = bind::integer(options.stable_iterations, 1, 1'000'000)},
  };
}

}  // namespace geocluster
