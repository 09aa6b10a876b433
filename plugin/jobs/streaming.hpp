#pragma once

#include <mutex>
#include <optional>

#include "geocluster/plugin/input/pixel_source.hpp"
#include "geocluster/plugin/jobs/assigner.hpp"
#include "geocluster/plugin/jobs/raster_report.hpp"

namespace geocluster {

/// Labels a raster with the report's model as it is read.
class Streaming final : public Assigner {
 public:
  /// The references must outlive it. It keeps at most `kept_bytes` of the samples. finish() adds to
  /// `report`.
  Streaming(const PixelSource& source, FutureDevice device, std::size_t kept_bytes,
            RasterReport& report);

  LabeledBlock assign(std::size_t window, bool with_samples) override;
  Totals finish() override;
  const SampleSource& samples() const override;

  /// Saves the time of counting, for a caller that will not finish().
  void forgo_totals() { pass_kind_ = PassKind::kLabelOnly; }
  /// Of the stored values in the windows so far. Thread-safe.
  Statistics seen();

 private:
  std::vector<Label> label(const SampleView& samples, Statistics statistics);
  std::vector<Label> label(const SampleView& samples, const mafia::RangeTable& rules);

  const PixelSource& source_;
  FutureDevice device_;
  RasterReport& report_;
  Features features_;
  Centers centers_;
  std::optional<mafia::RangeTable> rules_;
  std::optional<SampleStore> kept_;
  PassKind pass_kind_ = PassKind::kFirst;

  std::mutex mutex_;
  Statistics stored_;
  std::vector<std::uint64_t> counts_;
  std::vector<ExactSum> band_errors_;
};

}  // namespace geocluster
