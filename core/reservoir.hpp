#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <mutex>
#include <vector>

#include "geocluster/core/random.hpp"
#include "geocluster/core/samples.hpp"

namespace geocluster {

/// Draws a uniform sample in one pass. Each sample's index gets a random key and the least keys
/// win, so the draw does not depend on how the samples are divided or on when they arrive.
class Reservoir {
 public:
  Reservoir(SampleType type, std::size_t bands, std::size_t size, Random random);

  /// The most memory that a reservoir of this shape uses.
  static std::size_t bytes_needed(SampleType type, std::size_t bands, std::size_t size);

  /// Thread-safe.
  void offer(const SampleBlock& block);

  /// The sample in key order, so that any prefix is a uniform sample too.
  SampleBuffer take() &&;

 private:
  struct Entry {
    std::uint64_t key;
    std::size_t position;
  };

  void insert(const SampleView& samples, std::span<const Entry> picks);
  void drop_surplus();

  std::size_t size_;
  Random random_;
  std::atomic<std::uint64_t> largest_wanted_ = std::numeric_limits<std::uint64_t>::max();
  std::mutex mutex_;
  SampleBuffer values_;
  /// The first `held_` are in use. The others hold the free positions of `values_`.
  std::vector<Entry> entries_;
  std::size_t held_ = 0;
};

}  // namespace geocluster
