#include "geocluster/core/progress.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "geocluster/core/error.hpp"

namespace geocluster {

struct Progress::Meter {
  Callback callback;
  std::mutex mutex;
  double reached = 0;
};

Progress::Progress(Callback callback) : meter_(std::make_shared<Meter>()) {
  meter_->callback = std::move(callback);
}

Progress Progress::part(double from, double to) const {
  Progress part = *this;
  part.start_ = start_ + from * length_;
  part.length_ = (to - from) * length_;
  return part;
}

void Progress::report(double fraction) const {
  if (!meter_) return;
  const std::scoped_lock lock(meter_->mutex);
  meter_->reached = std::max(meter_->reached, start_ + fraction * length_);
  if (!meter_->callback(meter_->reached)) throw Cancelled();
}

}  // namespace geocluster
