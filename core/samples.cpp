#include "geocluster/core/samples.hpp"

#include <algorithm>
#include <cstring>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster {
namespace {

// An odd multiple of the padding, which keeps one sample's bands out of a single cache set.
std::size_t stride_for(std::size_t count) {
  return (divide_up(count, kSamplePadding) | 1U) * kSamplePadding;
}

}  // namespace

std::span<const std::byte> SampleView::bytes() const {
  return {data, ((bands - 1) * stride + round_up(count, kSamplePadding)) * size_of(type)};
}

SampleView SampleView::slice(std::size_t first, std::size_t limit) const {
  return {type,
          bands,
          std::min(limit, count - first),
          stride,
          data + first * size_of(type),
          weights != nullptr ? weights + first : nullptr};
}

std::vector<double> SampleView::at(std::size_t position) const {
  std::vector<double> values(bands);
  with_type(type, [&]<typename T>() {
    for (std::size_t b = 0; b < bands; ++b) values[b] = band<T>(b)[position];
  });
  return values;
}

std::vector<double> SampleView::values_of(std::size_t index) const {
  return with_type(type, [&]<typename T>() {
    return std::vector<double>(band<T>(index), band<T>(index) + count);
  });
}

SampleBuffer::SampleBuffer(SampleType type, std::size_t bands, std::size_t count)
    : storage_(
          std::make_unique_for_overwrite<std::byte[]>(bands * stride_for(count) * size_of(type))),
      view_{type, bands, count, stride_for(count), storage_.get()} {
  clear_padding();
}

SampleBuffer::SampleBuffer(const SampleView& original)
    : SampleBuffer(original.type, original.bands, original.count) {
  with_type(view_.type, [&]<typename T>() {
    for (std::size_t b = 0; b < view_.bands; ++b) {
      std::copy_n(original.band<T>(b), view_.count, band<T>(b));
    }
  });
}

void SampleBuffer::keep(std::span<const IndexRun> positions) {
  std::size_t kept = 0;
  for (const IndexRun& run : positions) kept += run.count;
  if (kept == view_.count) return;

  const std::size_t stride = stride_for(kept);
  with_type(view_.type, [&]<typename T>() {
    for (std::size_t b = 0; b < view_.bands; ++b) {
      T* target = band<T>(0) + b * stride;
      for (const IndexRun& run : positions) {
        std::memmove(target, band<T>(b) + run.first, run.count * sizeof(T));
        target += run.count;
      }
    }
  });
  view_.count = kept;
  view_.stride = stride;
  clear_padding();
}

void SampleBuffer::clear_padding() {
  with_type(view_.type, [&]<typename T>() {
    for (std::size_t b = 0; b < view_.bands; ++b) {
      std::fill(band<T>(b) + view_.count, band<T>(b + 1), T{0});
    }
  });
}

SampleBuffer gather(const SampleView& samples, std::span<const std::uint32_t> positions) {
  SampleBuffer some(samples.type, samples.bands, positions.size());
  with_type(samples.type, [&]<typename T>() {
    parallel_each(samples.bands, [&](std::size_t b) {
      std::ranges::transform(positions, some.band<T>(b),
                             [&](std::uint32_t i) { return samples.band<T>(b)[i]; });
    });
  });
  return some;
}

}  // namespace geocluster
