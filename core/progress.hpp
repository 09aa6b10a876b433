#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace geocluster {

/// Reports progress and carries cancellation, for one stretch of a job. Safe to share among
/// threads.
class Progress {
 public:
  /// Gets a fraction that never falls, from one thread at a time. Returns false to cancel.
  using Callback = std::function<bool(double)>;

  Progress() = default;
  explicit Progress(Callback callback);

  /// The stretch between two fractions of this one.
  Progress part(double from, double to) const;

  /// Throws Cancelled if the callback asks to stop.
  void report(double fraction) const;

  /// For steps whose number is not known ahead: the meter slows as they add up.
  void report_step(std::size_t done, std::size_t halfway = 4) const {
    report(static_cast<double>(done) / static_cast<double>(done + halfway));
  }

  /// Checks for cancellation without moving on.
  void poll() const { report(0); }

 private:
  struct Meter;
  std::shared_ptr<Meter> meter_;
  double start_ = 0;
  double length_ = 1;
};

}  // namespace geocluster
