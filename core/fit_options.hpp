#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include "geocluster/core/isodata_options.hpp"
#include "geocluster/core/mafia/mafia_options.hpp"
#include "geocluster/core/pairwise/pairwise_options.hpp"

namespace geocluster {

enum class Method : std::uint8_t { kKMeans, kIsodata, kMedoids, kAffinity, kMafia };
inline constexpr std::array kMethodNames{"kmeans", "isodata", "kmedoids", "affinity", "mafia"};

/// The modes of a command that clusters are the methods and this one.
inline constexpr const char* kSavedModel = "model";

// Sets of those, for Option::modes.
using ModeList = std::initializer_list<std::string_view>;
inline constexpr ModeList kFitting{"kmeans", "isodata", "kmedoids", "affinity", "mafia"};
inline constexpr ModeList kClustering{"kmeans",   "isodata", "kmedoids",
                                      "affinity", "mafia",   kSavedModel};
inline constexpr ModeList kByDistance{"kmeans", "isodata", "kmedoids", "affinity"};
inline constexpr ModeList kByCenters{"kmeans", "isodata", "kmedoids", "affinity", kSavedModel};
inline constexpr ModeList kByRules{"mafia", kSavedModel};
inline constexpr ModeList kPairwise{"kmedoids", "affinity"};
static_assert(kFitting.size() == kMethodNames.size());

/// Whether it compares samples with each other, so that each centre is one of them.
constexpr bool is_pairwise(Method method) {
  return method == Method::kMedoids || method == Method::kAffinity;
}

/// A number of classes, or a range from which to choose one.
struct ClassRange {
  std::size_t low = 0;
  std::size_t high = 0;

  bool is_choice() const { return low < high; }
};

struct FitOptions {
  static constexpr std::uint64_t kAllSamples = std::numeric_limits<std::uint64_t>::max();

  Method method = Method::kKMeans;
  std::optional<ClassRange> k;
  std::uint64_t seed = 0;
  std::optional<std::size_t> restarts;
  std::optional<std::size_t> max_iterations;
  std::optional<double> tolerance;
  std::optional<std::uint64_t> sample;
  IsodataOptions isodata;
  MedoidOptions medoids;
  AffinityOptions affinity;
  MafiaOptions mafia;
};

/// Those that every method takes.
OptionTable declare_options(FitOptions& options);

}  // namespace geocluster
