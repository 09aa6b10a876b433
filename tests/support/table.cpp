#include "geocluster/tests/support/table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/random.hpp"

namespace geocluster::test {

Table make_table(std::size_t rows, std::size_t columns,
                 const std::function<double(std::size_t, std::size_t)>& value) {
  Table table(rows, std::vector<double>(columns));
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t b = 0; b < columns; ++b) table[i][b] = value(i, b);
  }
  return table;
}

Table random_integers(std::size_t rows, std::size_t columns, int low, int high,
                      std::uint64_t seed) {
  return make_table(rows, columns, [&](std::size_t i, std::size_t b) {
    return low + std::floor(Random(seed).unit(i * columns + b) * (high - low + 1));
  });
}

Table random_clouds(SampleType type, std::size_t rows, std::size_t columns, std::uint64_t seed) {
  const Random random(seed);
  return make_table(rows, columns, [&](std::size_t i, std::size_t b) -> double {
    const double cloud = random.fork(random.bits(i) % 7).unit(b);
    const double unit = 0.6 * cloud + 0.4 * random.fork(100 + b).unit(i);
    switch (type) {
      case SampleType::kUInt8:
        return std::floor(unit * 256);
      case SampleType::kInt16:
        return std::floor(unit * 65536) - 32768;
      case SampleType::kUInt16:
        return std::floor(unit * 65536);
      case SampleType::kFloat32:
        return static_cast<float>(unit - 0.3);
      case SampleType::kFloat64:
        break;
    }
    return 1e6 * (unit - 0.3);
  });
}

Table blobs(const Table& means, std::size_t rows, double deviation, std::uint64_t seed) {
  const std::size_t columns = means.front().size();
  return make_table(rows, columns, [&](std::size_t i, std::size_t b) {
    const Random random = Random(seed).fork(i * columns + b);
    const double noise = 2 * (random.unit(0) + random.unit(1) + random.unit(2) - 1.5);
    return std::round(means[i % means.size()][b] + deviation * noise);
  });
}

Table first_rows(const Table& table, std::size_t count) {
  return {table.begin(), table.begin() + static_cast<std::ptrdiff_t>(count)};
}

Centers to_centers(const Table& table) {
  Centers centers(table.front().size());
  for (const auto& row : table) centers.push_back(row);
  return centers;
}

Table to_table(const Centers& centers) {
  return make_table(centers.size(), centers.bands(),
                    [&](std::size_t j, std::size_t b) { return centers[j][b]; });
}

SampleBuffer to_samples(SampleType type, const Table& table) {
  SampleBuffer samples(type, table.front().size(), table.size());
  with_type(type, [&]<typename T>() {
    for (std::size_t i = 0; i < table.size(); ++i) {
      for (std::size_t b = 0; b < table[i].size(); ++b) {
        samples.band<T>(b)[i] = static_cast<T>(table[i][b]);
      }
    }
  });
  return samples;
}

SampleSpace space_of(const SampleView& samples, std::vector<double> weights) {
  weights.resize(samples.bands, 1);
  return {samples.type, Statistics(samples), weights};
}

TableSource::TableSource(SampleType type, Table table, std::size_t block_size)
    : type_(type), table_(std::move(table)), block_size_(block_size) {}

std::size_t TableSource::block_count() const { return divide_up(table_.size(), block_size_); }

SampleBlock TableSource::read(std::size_t block) const {
  ++reads_;
  const std::size_t first = block * block_size_;
  const auto rows = std::span(table_).subspan(first, std::min(block_size_, table_.size() - first));
  return {to_samples(type_, {rows.begin(), rows.end()}), {{first, rows.size()}}};
}

}  // namespace geocluster::test
