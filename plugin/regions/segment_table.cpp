#include "geocluster/plugin/regions/segment_table.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "geocluster/plugin/regions/moments.hpp"
#include "geocluster/plugin/regions/region_sweep.hpp"
#include "geocluster/plugin/regions/strips.hpp"

namespace geocluster {
namespace {

/// A row is made of 64-bit words.
enum Word : std::uint8_t { kClass, kPixels, kQuanta, kMoments };

}  // namespace

SegmentTable::SegmentTable(const Image& segments, const Image& image, const ScratchFile& scratch,
                           const Progress& progress)
    : image_(image.layout()),
      scratch_(scratch),
      row_words_(kMoments + Moments::size_for(image_.bands.size())) {
  std::vector<std::uint64_t> words(row_words_);
  const auto store = [&](const Region& segment) {
    words[kPixels] = segment.measures.pixels;
    words[kQuanta] = segment.measures.quanta;
    std::ranges::transform(segment.measures.moments, words.begin() + kMoments,
                           std::bit_cast<std::uint64_t, double>);
    scratch.write(offset_of(segment.value), std::as_bytes(std::span(words)));
    ++count_;
  };
  for_each_region(segments, {.image = &image}, store, progress);
}

std::uint64_t SegmentTable::offset_of(MapValue id) const {
  return static_cast<std::uint64_t>(id - 1) * row_words_ * sizeof(std::uint64_t);
}

SegmentTable::Row SegmentTable::operator[](MapValue id) const {
  const auto words = scratch_.read<std::uint64_t>({offset_of(id), row_words_});
  Row row{{words[kPixels], words[kQuanta], std::vector<double>(row_words_ - kMoments)},
          static_cast<MapValue>(words[kClass])};
  std::ranges::transform(std::span(words).subspan(kMoments), row.measures.moments.begin(),
                         std::bit_cast<double, std::uint64_t>);
  return row;
}

void SegmentTable::take_classes(const Image& segments, const Image& classes,
                                const Progress& progress) const {
  using Pairs = std::vector<std::pair<MapValue, MapValue>>;
  const auto find = [&](const Window& strip) {
    const Runs ids = read_runs(segments, strip.y, strip.size.height);
    const Runs labels = read_runs(classes, strip.y, strip.size.height);
    std::unordered_set<MapValue> seen;
    Pairs pairs;
    for (int y = 0; y < ids.rows(); ++y) {
      for_each_overlap(ids.row(y), labels.row(y), [&](std::uint32_t i, std::uint32_t j) {
        const MapValue id = ids.row(y)[i].value;
        const MapValue label = labels.row(y)[j].value;
        if (label != kNoValue && seen.insert(id).second) pairs.emplace_back(id, label);
      });
    }
    return pairs;
  };
  const auto store = [&](const Pairs& pairs) {
    for (const auto& [id, label] : pairs) {
      scratch_.write(offset_of(id), std::as_bytes(std::span(&label, 1)));
    }
  };
  for_each_strip(segments, StripLimits(), find, store, progress);
}

}  // namespace geocluster
