#include "geocluster/plugin/output/class_areas.hpp"

namespace geocluster {

ClassAreas::ClassAreas(const Grid& grid, std::size_t clusters)
    : areas_(grid),
      width_(static_cast<std::uint64_t>(grid.size.width)),
      quanta_(std::vector<std::uint64_t>(clusters)) {}

void ClassAreas::add(const LabeledBlock& block) {
  if (areas_.are_equal()) return;
  std::vector<std::uint64_t>& quanta = quanta_.local();
  auto label = block.labels.begin();
  for (const IndexRun& run : block.indices) {
    const auto column = static_cast<int>(run.first % width_);
    const auto row = static_cast<int>(run.first / width_);
    const int end = column + static_cast<int>(run.count);
    for (int x = column; x < end; ++x) {
      quanta[*label++] += areas_.quanta(x, row, 1);
    }
  }
}

std::optional<double> ClassAreas::square_meters(std::size_t cluster, std::uint64_t count) const {
  if (areas_.are_equal()) return areas_.square_meters(count);
  std::uint64_t total = 0;
  for (const std::vector<std::uint64_t>& quanta : quanta_) total += quanta[cluster];
  return areas_.square_meters(total);
}

}  // namespace geocluster
