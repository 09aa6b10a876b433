#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "geocluster/core/centers.hpp"
#include "geocluster/core/sample_space.hpp"

namespace geocluster::test {

/// One row of values per sample or centre.
using Table = std::vector<std::vector<double>>;

Table make_table(std::size_t rows, std::size_t columns,
                 const std::function<double(std::size_t, std::size_t)>& value);

/// Whole numbers from `low` to `high`, drawn evenly.
Table random_integers(std::size_t rows, std::size_t columns, int low, int high, std::uint64_t seed);

/// Overlapping clouds with a spread of values that suits `type`, which holds them exactly.
Table random_clouds(SampleType type, std::size_t rows, std::size_t columns, std::uint64_t seed);

/// Whole numbers, nearly normal with that `deviation`. Row i lies around mean i % means.size().
Table blobs(const Table& means, std::size_t rows, double deviation, std::uint64_t seed);

Table first_rows(const Table& table, std::size_t count);
Centers to_centers(const Table& table);
Table to_table(const Centers& centers);
SampleBuffer to_samples(SampleType type, const Table& table);
/// Without `weights`, every band has weight 1.
SampleSpace space_of(const SampleView& samples, std::vector<double> weights = {});

/// A table as a source, in blocks of `block_size` rows. A sample's index is its row.
class TableSource final : public SampleSource {
 public:
  TableSource(SampleType type, Table table, std::size_t block_size);
  std::size_t block_count() const override;
  SampleBlock read(std::size_t block) const override;
  std::size_t reads() const { return reads_; }

 private:
  SampleType type_;
  Table table_;
  std::size_t block_size_;
  mutable std::atomic<std::size_t> reads_ = 0;
};

}  // namespace geocluster::test
