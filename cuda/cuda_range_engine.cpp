#include "geocluster/cuda/cuda_range_engine.hpp"

#include <algorithm>
#include <vector>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/cuda/check.hpp"
#include "geocluster/cuda/cuda_block.hpp"
#include "geocluster/cuda/range_kernel.hpp"

namespace geocluster::cuda {
namespace {

using mafia::Counts;
using mafia::kTileSamples;
using mafia::RangeTable;

// The bitmaps of one part of the samples stay in the GPU's cache.
constexpr std::size_t kBitmapBytes = 24 * kMebibyte;

template <typename T>
DeviceBuffer copy_of(std::span<const T> host) {
  return host.empty() ? DeviceBuffer() : DeviceBuffer::copy_of(std::as_bytes(host));
}

/// A block's values in GPU memory, for as long as this lasts.
class Visit {
 public:
  Visit(const PlacedSamples& block, Transfer& transfer)
      : memory_(block.resident != nullptr ? DeviceBuffer()
                                          : DeviceBuffer(bytes_on_device(block.host))),
        samples_(memory_ ? upload(block.host, memory_, transfer)
                         : CudaBlock::samples_of(block.resident)),
        view_(block.host) {
    view_.data = static_cast<const std::byte*>(samples_.values);
  }

  const SampleView& samples() const { return view_; }
  Label* labels() const { return samples_.labels; }

  /// Calls `launch(first, bitmaps)` for each part of the samples.
  template <typename Launch>
  void with_bitmaps(const RangeTable& table, const Launch& launch) const {
    const std::size_t tile_bytes = std::max<std::size_t>(table.ranges.size(), 1) * kTileSamples / 8;
    const std::size_t tiles =
        std::clamp<std::size_t>(kBitmapBytes / tile_bytes, 1, divide_up(view_.count, kTileSamples));
    const DeviceBuffer words(tiles * tile_bytes);
    const DeviceBuffer ranges = copy_of<mafia::Bounds>(table.ranges);
    const DeviceBuffer groups = copy_of<mafia::Group>(table.groups);
    const DeviceBuffer members = copy_of<std::uint32_t>(table.members);
    for (std::size_t first = 0; first < view_.count; first += tiles * kTileSamples) {
      const SampleView part = view_.slice(first, tiles * kTileSamples);
      const Bitmaps bitmaps{.words = words.as<std::uint32_t>(),
                            .samples = part.count,
                            .ranges = {ranges.as<mafia::Bounds>(), table.ranges.size()},
                            .groups = {groups.as<mafia::Group>(), table.groups.size()},
                            .members = {members.as<std::uint32_t>(), table.members.size()}};
      launch_marking(part, bitmaps);
      launch(first, bitmaps);
    }
  }

 private:
  DeviceBuffer memory_;
  DeviceSamples samples_;
  SampleView view_;
};

class CudaRangeEngine final : public mafia::RangeEngine {
 public:
  explicit CudaRangeEngine(Transfer& transfer) : transfer_(transfer) {}

  void add_histograms(const PlacedSamples& samples, std::span<const mafia::Bins> bins,
                      Counts counts) override {
    if (counts.empty()) return;
    const Visit visit(samples, transfer_);
    const DeviceBuffer table = copy_of(bins);
    add_measured(counts, [&](std::uint32_t* own) {
      launch_histograms(visit.samples(), table.as<mafia::Bins>(), counts.size() / bins.size(), own);
    });
  }

  void count(const PlacedSamples& samples, const RangeTable& table, Counts counts) override {
    const Visit visit(samples, transfer_);
    add_measured(counts, [&](std::uint32_t* own) {
      visit.with_bitmaps(
          table, [&](std::size_t, const Bitmaps& bitmaps) { launch_counting(bitmaps, own); });
    });
  }

  void label(const PlacedSamples& samples, const RangeTable& table,
             std::span<Label> labels) override {
    const Visit visit(samples, transfer_);
    visit.with_bitmaps(table, [&](std::size_t first, const Bitmaps& bitmaps) {
      launch_labeling(bitmaps, visit.labels() + first);
    });
    transfer_.download(visit.labels(), std::as_writable_bytes(labels));
  }

 private:
  /// `launch` gets counts of 0 in GPU memory. No block has 2^32 samples.
  template <typename Launch>
  void add_measured(Counts total, const Launch& launch) {
    std::vector<std::uint32_t> own(total.size());
    const auto bytes = std::as_writable_bytes(std::span(own));
    const DeviceBuffer memory(bytes.size());
    check(cudaMemsetAsync(memory.as<void>(), 0, bytes.size(), cudaStreamPerThread),
          "clearing memory");
    launch(memory.as<std::uint32_t>());
    transfer_.download(memory.as<void>(), bytes);
    mafia::add_counts(own, total);
  }

  Transfer& transfer_;
};

}  // namespace

std::unique_ptr<mafia::RangeEngine> make_range_engine(Transfer& transfer) {
  return std::make_unique<CudaRangeEngine>(transfer);
}

}  // namespace geocluster::cuda
