#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace geocluster {

/// Samples keep the narrowest of these types that holds them exactly.
enum class SampleType : std::uint8_t { kUInt8, kInt16, kUInt16, kFloat32, kFloat64 };

/// Calls `visitor.operator()<T>()` with the C++ type of `type`.
template <typename Visitor>
decltype(auto) with_type(SampleType type, const Visitor& visitor) {
  switch (type) {
    case SampleType::kUInt8:
      return visitor.template operator()<std::uint8_t>();
    case SampleType::kInt16:
      return visitor.template operator()<std::int16_t>();
    case SampleType::kUInt16:
      return visitor.template operator()<std::uint16_t>();
    case SampleType::kFloat32:
      return visitor.template operator()<float>();
    case SampleType::kFloat64:
      break;
  }
  return visitor.template operator()<double>();
}

inline std::size_t size_of(SampleType type) {
  return with_type(type, []<typename T>() { return sizeof(T); });
}

inline bool holds_integers(SampleType type) {
  return type != SampleType::kFloat32 && type != SampleType::kFloat64;
}

/// A centre's position in fit order, from 0.
using Label = std::uint16_t;
inline constexpr std::size_t kMaxClusters = 65535;
inline constexpr std::size_t kMaxBands = 16384;
/// Larger magnitudes could overflow a sum of squares.
inline constexpr double kMaxMagnitude = 1e100;

/// Bands are padded to a multiple of this many samples, so that kernels read whole vectors.
inline constexpr std::size_t kSamplePadding = 128;

/// Valid samples, band after band. Does not own them.
struct SampleView {
  SampleType type = SampleType::kUInt8;
  std::size_t bands = 0;
  std::size_t count = 0;
  std::size_t stride = 0;  ///< Samples from one band to the next.
  const std::byte* data = nullptr;
  /// How many times each counts, or null for once. Their total is under 2^32.
  const std::uint32_t* weights = nullptr;

  std::uint32_t weight(std::size_t position) const {
    return weights != nullptr ? weights[position] : 1;
  }

  template <typename T>
  const T* band(std::size_t index) const {
    return reinterpret_cast<const T*>(data) + index * stride;
  }

  /// From the first value to the end of the last band's padding.
  std::span<const std::byte> bytes() const;

  /// At most `limit` samples from `first`, which is a multiple of kSamplePadding.
  SampleView slice(std::size_t first, std::size_t limit) const;

  /// The values of one sample.
  std::vector<double> at(std::size_t position) const;
  /// The values of one band.
  std::vector<double> values_of(std::size_t index) const;
};

/// Consecutive sample indices. A pixel's index is row x width + column.
struct IndexRun {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Owns the values that a SampleView describes.
class SampleBuffer {
 public:
  SampleBuffer() = default;
  /// The values are left for the caller to fill.
  SampleBuffer(SampleType type, std::size_t bands, std::size_t count);
  explicit SampleBuffer(const SampleView& original);

  const SampleView& view() const { return view_; }

  template <typename T>
  T* band(std::size_t index) {
    return reinterpret_cast<T*>(storage_.get()) + index * view_.stride;
  }

  /// Keeps only the samples at these rising positions, and closes the gaps.
  void keep(std::span<const IndexRun> positions);

 private:
  void clear_padding();

  std::unique_ptr<std::byte[]> storage_;
  SampleView view_;
};

/// A copy of the samples at `positions`, without their weights.
SampleBuffer gather(const SampleView& samples, std::span<const std::uint32_t> positions);

/// The valid samples of one part of a source, and their indices.
struct SampleBlock {
  SampleBuffer samples;
  std::vector<IndexRun> indices;
};

/// Samples that can be read again and again, block by block, from any thread.
class SampleSource {
 public:
  virtual ~SampleSource() = default;
  virtual std::size_t block_count() const = 0;
  virtual SampleBlock read(std::size_t block) const = 0;
};

}  // namespace geocluster
