#include "geocluster/plugin/regions/runs.hpp"

#include <utility>

#include "geocluster/core/disjoint_sets.hpp"

namespace geocluster {

void Runs::append(const Runs& below) {
  const std::uint32_t offset = row_starts.back();
  for (int y = 1; y <= below.rows(); ++y) row_starts.push_back(offset + below.start(y));
  all.insert(all.end(), below.all.begin(), below.all.end());
}

Runs Runs::take_rows(int count) {
  const std::uint32_t offset = start(count);
  Runs rest{top + count, {all.begin() + offset, all.end()}};
  for (int y = count + 1; y <= rows(); ++y) rest.row_starts.push_back(start(y) - offset);
  all.resize(offset);
  row_starts.resize(static_cast<std::size_t>(count) + 1);
  return std::exchange(*this, std::move(rest));
}

Clumps::Clumps(const Runs& runs, int rows) {
  DisjointSets sets(runs.start(rows));
  std::vector<std::pair<std::uint32_t, std::uint32_t>> alike;
  for (int y = 0; y < rows; ++y) {
    const std::span<const Run> row = runs.row(y);
    const std::uint32_t first = runs.start(y);
    for (std::uint32_t i = 1; i < row.size(); ++i) {
      if (row[i].value == row[i - 1].value) sets.join(first + i - 1, first + i);
    }
    if (y == 0) continue;
    const std::span<const Run> above = runs.row(y - 1);
    // Gathered first, since a branch on each overlap could not be predicted.
    alike.resize(above.size() + row.size());
    std::size_t found = 0;
    for_each_overlap(above, row, [&](std::uint32_t i, std::uint32_t j) {
      alike[found] = {i, j};
      found += above[i].value == row[j].value ? 1 : 0;
    });
    for (const auto& [i, j] : std::span(alike).first(found)) {
      sets.join(runs.start(y - 1) + i, first + j);
    }
  }
  DisjointSets::Numbering numbering = std::move(sets).number();
  of_run = std::move(numbering.sets);
  count = numbering.count;
}

}  // namespace geocluster
