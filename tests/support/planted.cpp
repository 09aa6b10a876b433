#include "geocluster/tests/support/planted.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/parallel.hpp"
#include "geocluster/core/weights.hpp"

namespace geocluster::test {

Planted::Planted(const PlantedShape& shape)
    : boxes(shape.boxes), owners(shape.samples), samples(shape.type, shape.bands, shape.samples) {
  const Random random(shape.seed);
  for (std::size_t j = 0; j < boxes.size(); ++j) {
    std::vector<std::uint32_t> bands = shuffled(shape.bands, random.fork(0).fork(j));
    bands.resize(shape.box_bands);
    std::ranges::sort(bands);
    for (const std::uint32_t band : bands) {
      const double low = 90 * random.fork(1).fork(j).unit(band);
      boxes[j].push_back({band, low, low + 10});
    }
  }
  const auto count = static_cast<double>(boxes.size());
  for (std::size_t i = 0; i < owners.size(); ++i) {
    owners[i] =
        static_cast<Label>(std::min(count, count * random.fork(2).unit(i) / (1 - shape.noise)));
  }
  parallel_each(shape.bands, [&](std::size_t band) {
    std::vector<mafia::Range> ranges(boxes.size() + 1, {0, 0, 100});
    for (std::size_t j = 0; j < boxes.size(); ++j) {
      const auto own = std::ranges::find(boxes[j], band, &mafia::Range::band);
      if (own != boxes[j].end()) ranges[j] = *own;
    }
    const Random draws = random.fork(3).fork(band);
    with_type(shape.type, [&]<typename T>() {
      for (std::size_t i = 0; i < owners.size(); ++i) {
        const mafia::Range& range = ranges[owners[i]];
        samples.band<T>(band)[i] = static_cast<T>(std::lerp(range.low, range.high, draws.unit(i)));
      }
    });
  });
}

Table Planted::rows() const {
  Table table(owners.size());
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = samples.view().at(i);
  return table;
}

Planted::Recovered Planted::recovered(std::span<const mafia::Rule> rules,
                                      std::span<const Label> labels) const {
  std::vector<std::vector<double>> shared(boxes.size() + 1, std::vector<double>(rules.size() + 1));
  for (std::size_t i = 0; i < labels.size(); ++i) ++shared[owners[i]][labels[i]];
  Recovered found;
  for (std::size_t j = 0; j < boxes.size(); ++j) {
    const auto best = std::ranges::max_element(shared[j]);
    const auto label = static_cast<std::size_t>(best - shared[j].begin());
    if (label == rules.size() || mafia::bands_of(rules[label]) != mafia::bands_of({boxes[j]})) {
      continue;
    }
    ++found.boxes;
    found.members += *best;
  }
  const auto noise = std::ranges::count(owners, boxes.size());
  found.members /= static_cast<double>(std::ssize(owners) - noise);
  return found;
}

}  // namespace geocluster::test
