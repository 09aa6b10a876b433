#include "geocluster/plugin/segments/image_survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "geocluster/core/stream.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostBandsInLargeBlocks = 256;

struct BlockSurvey {
  Statistics statistics{};
  std::vector<double> squares;
  double pairs = 0;
};

/// Of the differences between each valid pixel and those to its left and above.
void add_differences(const Patch& patch, BlockSurvey& survey) {
  const SampleView& values = patch.values.view();
  const auto width = static_cast<std::size_t>(patch.window.size.width);
  const std::uint8_t* valid = patch.valid.data();
  // A sum for each column lets the compiler use vectors without reordering any.
  std::vector<double> columns(width);
  const auto sum = [&](const auto& term) {
    std::ranges::fill(columns, 0);
    for (std::size_t row = 0; row < values.count; row += width) {
      for (std::size_t x = 1; x < width; ++x) {
        columns[x] += (valid[row + x] & valid[row + x - 1]) * term(row + x, row + x - 1);
      }
      for (std::size_t x = 0; x < width && row > 0; ++x) {
        columns[x] += (valid[row + x] & valid[row + x - width]) * term(row + x, row + x - width);
      }
    }
    return std::accumulate(columns.begin(), columns.end(), 0.0);
  };
  survey.pairs = sum([](std::size_t, std::size_t) { return 1.0; });
  with_type(values.type, [&]<typename T>() {
    for (std::size_t b = 0; b < values.bands; ++b) {
      survey.squares.push_back(sum([band = values.band<T>(b)](std::size_t i, std::size_t j) {
        const double gap = static_cast<double>(band[i]) - band[j];
        return gap * gap;
      }));
    }
  });
}

}  // namespace

Tiling segment_blocks(const RasterLayout& image) {
  const int side = image.bands.size() <= kMostBandsInLargeBlocks ? 256 : 64;
  return {image.size(), {side, side}};
}

Patch read_block(const Image& image, const Tiling& blocks, std::size_t index) {
  const Window block = blocks[index];
  // Otherwise the threads of neighbouring blocks would all wait for one to decode.
  if (block.x == 0) image.prefetch({0, block.y, {blocks.raster.width, block.size.height}});
  return image.read(block);
}

ImageSurvey::ImageSurvey(const Image& image, const Progress& progress)
    : statistics(image.layout().bands.size()), roughness(statistics.bands.size()) {
  const Tiling blocks = segment_blocks(image.layout());
  const auto survey = [&](std::size_t index) {
    Patch patch = read_block(image, blocks, index);
    BlockSurvey own;
    add_differences(patch, own);
    own.statistics =
        Statistics(valid_samples(std::move(patch), blocks.raster.width).samples.view());
    return own;
  };
  double pairs = 0;
  double done = 0;
  stream_each(blocks.count(), survey, [&](const BlockSurvey& own) {
    statistics += own.statistics;
    pairs += own.pairs;
    std::ranges::transform(roughness, own.squares, roughness.begin(), std::plus());
    progress.report(++done / static_cast<double>(blocks.count()));
  });
  for (double& squares : roughness) squares /= std::max(pairs, 1.0);
}

std::vector<FeatureScale> ImageSurvey::scales(const RasterLayout& image,
                                              const std::vector<double>& deviations) const {
  std::vector<FeatureScale> all;
  double squared_step = 0;
  for (const FeatureBand& band : image.bands) {
    const std::size_t b = all.size();
    const double factor =
        std::sqrt(band.weight) * band.units.scale / (deviations.empty() ? 1 : deviations[b]);
    all.push_back({statistics.mean(b), factor});
    squared_step += factor * factor * roughness[b];
  }
  for (std::size_t b = 0; b < all.size(); ++b) {
    // However smooth the image is, sums of squares must stay within float32.
    const double span = statistics.bands[b].max - statistics.bands[b].min;
    squared_step = std::max(squared_step, std::pow(all[b].factor * span * 1e-9, 2));
  }
  for (FeatureScale& scale : all) scale.factor /= squared_step > 0 ? std::sqrt(squared_step) : 1;
  return all;
}

}  // namespace geocluster
