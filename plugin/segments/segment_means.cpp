#include "geocluster/plugin/segments/segment_means.hpp"

#include <unordered_map>
#include <utility>

#include "geocluster/plugin/regions/moments.hpp"

namespace geocluster {

RasterBlock SegmentMeans::read_block(std::size_t block) const {
  SampleBlock ids = valid_samples(segments_.read(layout_.tiling[block]), layout_.size().width);
  const std::size_t bands = layout_.bands.size();

  // Each segment's row is read once.
  std::unordered_map<double, std::uint32_t> places;
  std::vector<double> means;
  std::vector<std::uint32_t> place_of;
  place_of.reserve(ids.samples.view().count);
  double last = 0;
  std::uint32_t place = 0;
  for (const double id : ids.samples.view().values_of(0)) {
    if (id != std::exchange(last, id)) {
      const auto [known, is_new] =
          places.try_emplace(id, static_cast<std::uint32_t>(places.size()));
      place = known->second;
      if (is_new) {
        const SegmentTable::Row row = table_[static_cast<MapValue>(id)];
        for (std::size_t b = 0; b < bands; ++b) {
          means.push_back(Moments(row.measures.moments).mean(b));
        }
      }
    }
    place_of.push_back(place);
  }

  SampleBuffer samples(layout_.type, bands, place_of.size());
  with_type(layout_.type, [&]<typename T>() {
    for (std::size_t b = 0; b < bands; ++b) {
      std::ranges::transform(place_of, samples.band<T>(b), [&](std::uint32_t own) {
        return static_cast<T>(means[own * bands + b]);
      });
    }
  });
  return {{std::move(samples), std::move(ids.indices)}, {}};
}

}  // namespace geocluster
