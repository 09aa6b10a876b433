#pragma once

// Needs C++20, so that nvcc can compile its callers.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace geocluster {

/// The values of all samples, in the type that they are stored in.
using Values =
    std::variant<std::span<const std::uint8_t>, std::span<const std::int16_t>,
                 std::span<const std::uint16_t>, std::span<const float>, std::span<const double>>;

enum class Order : std::uint8_t {
  kBySample,  ///< All bands of one sample, then those of the next: a table's rows.
  kByBand,    ///< All samples of one band, then those of the next: an image's planes.
};

enum class Memory : std::uint8_t { kHost, kGpu };

/// The caller's samples. They are only read, and only during a call.
struct Samples {
  Values values;
  std::size_t bands = 1;
  Order order = Order::kBySample;
  Memory memory = Memory::kHost;
};

/// Options of `geocluster classify`, without their dashes: {{"method", "isodata"}, {"k", "8"}}.
using Settings = std::map<std::string, std::string>;

struct Cluster {
  std::uint16_t id = 0;
  std::uint64_t count = 0;
  std::vector<double> center;
};

struct Clustering {
  std::vector<std::uint16_t> labels;  ///< Each sample's cluster, or 0 if it is missing or rejected.
  std::vector<Cluster> clusters;      ///< In order of id, from 1.
  double objective = 0;               ///< For k-means, the sum of squared distances.
  std::vector<std::string> notes;     ///< What the user should know of the result.
  std::string report;                 ///< All that was found, as JSON.
};

/// Fits a model to the samples, or reads the one that "model" names, and labels them. The result is
/// that of `geocluster classify` on a raster of the same values.
///
/// `progress` gets a fraction, on any thread but one at a time, and returns false to cancel. A
/// failure or a cancellation throws std::runtime_error. Several threads may call it at once.
[[gnu::visibility("default")]] Clustering cluster(const Samples& samples,
                                                  const Settings& settings = {},
                                                  const std::function<bool(double)>& progress = {});

}  // namespace geocluster
