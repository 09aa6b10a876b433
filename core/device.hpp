#pragma once

#include <future>
#include <memory>
#include <span>
#include <string_view>

#include "geocluster/core/center_table.hpp"
#include "geocluster/core/centers.hpp"
#include "geocluster/core/mafia/range_engine.hpp"
#include "geocluster/core/pairwise/pair_engine.hpp"
#include "geocluster/core/sample_space.hpp"
#include "geocluster/core/tally.hpp"

namespace geocluster {

/// Samples and their labels in a device's own memory.
class ResidentBlock {
 public:
  virtual ~ResidentBlock() = default;
  virtual void copy_labels(std::span<Label> labels) const = 0;
  /// `values` has room for the SampleView::bytes() that were adopted.
  virtual void copy_values(std::span<std::byte> values) const = 0;
};

/// Assigns samples to one set of centres. assign() may be called from many threads at once.
class AssignPass {
 public:
  virtual ~AssignPass() = default;

  virtual void assign(const SampleView& samples, std::span<Label> labels, PassKind kind) = 0;
  virtual void assign(std::span<ResidentBlock* const> blocks, PassKind kind) = 0;

  /// Adds what the calls so far have measured to `total`. Call it once.
  virtual void add_to(Tally& total) = 0;
};

/// A back end: it measures, and core decides. Every device gives the same labels and tallies.
class Device {
 public:
  virtual ~Device() = default;

  /// As the report names it.
  virtual std::string_view name() const = 0;

  /// Copies samples to the device's own memory. Null if there is no room. Thread-safe.
  virtual std::unique_ptr<ResidentBlock> adopt(const SampleView& samples) = 0;

  /// Thread-safe.
  virtual std::unique_ptr<AssignPass> begin_pass(const SampleSpace& space,
                                                 const Centers& centers) = 0;

  /// It takes at most `host_bytes` of the host's memory. Thread-safe.
  virtual std::unique_ptr<PairEngine> begin_pairs(std::size_t host_bytes) = 0;

  virtual mafia::RangeEngine& range_engine() = 0;
};

/// A device that may still be starting.
using FutureDevice = std::shared_future<std::shared_ptr<Device>>;

inline FutureDevice already_started(std::shared_ptr<Device> device) {
  std::promise<std::shared_ptr<Device>> promise;
  promise.set_value(std::move(device));
  return promise.get_future();
}

}  // namespace geocluster
