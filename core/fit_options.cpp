#include "geocluster/core/fit_options.hpp"

#include <regex>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr ClassRange kAutoRange{2, 20};
constexpr std::size_t kMostInRange = 255;

ClassRange parse_class_range(std::string_view text) {
  static const std::regex kRange(R"((\d{1,9})(?:-|:|\.\.)(\d{1,9}))");
  if (lower_case(text) == "auto") return kAutoRange;
  if (std::match_results<std::string_view::iterator> ends;
      std::regex_match(text.begin(), text.end(), ends, kRange)) {
    const ClassRange range{std::stoul(ends[1]), std::stoul(ends[2])};
    if (range.low >= 2 && range.low <= range.high && range.high <= kMostInRange) return range;
    throw UsageError("a range must rise, and lie within 2-" + std::to_string(kMostInRange));
  }
  try {
    const std::size_t k = parse_integer(text, 1, kMaxClusters);
    return {k, k};
  } catch (const UsageError& error) {
    throw UsageError(error.what() + std::string(", a range such as 4-12, or auto"));
  }
}

std::uint64_t parse_sample(std::string_view text) {
  try {
    return text == "all" ? FitOptions::kAllSamples : parse_integer(text, 1, std::uint64_t{1} << 48);
  } catch (const UsageError&) {
    throw UsageError("expected a number of samples, or all");
  }
}

}  // namespace

OptionTable declare_options(FitOptions& options) {
  return {
      {.name = "method",
       .placeholder = "NAME",
       .label = "Method",
       .help = "Clustering method. isodata also splits, merges and deletes classes. kmedoids and "
               "affinity take samples as centres, and affinity finds the number of classes itself. "
               "mafia states each class as ranges of a few bands or fields.",
       .value = bind::choice(options.method, kMethodNames)},
      {.name = "k",
       .placeholder = "N|LOW-HIGH|auto",
       .label = "Number of classes (a number, a range such as 4-12, or auto)",
       .help = "Number of classes, or for isodata, affinity and mafia the number to aim at. A "
               "range is scored and the best is taken; auto is 2-20. Default: 8, or the rows of "
               "--init-centers; affinity and mafia find it.",
       .value = {.set = [&options](auto text) { options.k = parse_class_range(text); }},
       .prominence = Prominence::kMain},
      {.name = "seed",
       .placeholder = "N",
       .label = "Random seed",
       .help = "Seed of the sampling and of the starting centres.",
       .value = bind::integer(options.seed, 0, std::numeric_limits<std::uint64_t>::max())},
      {.name = "restarts",
       .placeholder = "N",
       .label = "Starts to try",
       .help = "Starts to try on a sample; the best is kept. Default: 32, or 16 for kmedoids; "
               "fewer when k is large.",
       .value = bind::integer(options.restarts, 1, 1000),
       .modes = {"kmeans", "isodata", "kmedoids"}},
      {.name = "max-iterations",
       .placeholder = "N",
       .label = "Most iterations",
       .help = "Most iterations in each stage of the fit. Default: 300, or 1000 for affinity, or "
               "no limit for kmedoids. The passes over all samples stop at 10 unless --tolerance, "
               "--sample or --init-centers is given.",
       .value = bind::integer(options.max_iterations, 0, 1'000'000),
       .modes = kByDistance},
      {.name = "tolerance",
       .placeholder = "F",
       .label = "Stopping tolerance (share of samples)",
       .help = "Stop when at most this share of the samples changed class. Default: 0.005.",
       .value = bind::real(options.tolerance, 0, 1),
       .modes = {"kmeans", "isodata"}},
      {.name = "sample",
       .placeholder = "N|all",
       .label = "Samples to fit on (a number, or all)",
       .help = "Fit on N random samples, or converge on all. All are labelled either way. Default: "
               "kmeans and isodata search on a sample, then finish on all; kmedoids and affinity "
               "take 20000, or affinity 5000 of a raster; mafia takes all.",
       .value = {.set = [&options](auto text) { options.sample = parse_sample(text); }}},
  };
}

}  // namespace geocluster
