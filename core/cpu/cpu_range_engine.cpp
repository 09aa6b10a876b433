#include "geocluster/core/cpu/cpu_range_engine.hpp"

#include <algorithm>
#include <vector>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/range_kernel.hpp"
#include "geocluster/core/parallel.hpp"

namespace geocluster::cpu {
namespace {

using mafia::Counts;
using mafia::kTileSamples;
using mafia::RangeTable;

// Enough for a task to dwarf the adding of its counts to the shared ones.
constexpr std::size_t kTaskSamples = 8 * kTileSamples;

/// Calls `visit(first, bitmaps)` for each tile of `samples`.
template <typename Visit>
void for_each_tile(const SampleView& samples, const RangeTable& table, const Visit& visit) {
  std::vector<Bitmap> bitmaps(table.ranges.size());
  for (std::size_t first = 0; first < samples.count; first += kTileSamples) {
    const SampleView tile = samples.slice(first, kTileSamples);
    for (std::size_t r = 0; r < bitmaps.size(); ++r) mark(tile, table.ranges[r], bitmaps[r]);
    visit(first, bitmaps);
  }
}

/// Calls `task(first, part)` in parallel, for each stretch of the samples and each of `parts`.
template <typename Task>
void for_each_task(const SampleView& samples, std::size_t parts, const Task& task) {
  parallel_each(divide_up(samples.count, kTaskSamples) * parts,
                [&](std::size_t i) { task(i / parts * kTaskSamples, i % parts); });
}

class CpuRangeEngine final : public mafia::RangeEngine {
 public:
  void add_histograms(const PlacedSamples& samples, std::span<const mafia::Bins> bins,
                      Counts counts) override {
    const std::size_t stretch = counts.size() / bins.size();
    for_each_task(samples.host, bins.size(), [&](std::size_t first, std::size_t band) {
      std::vector<std::uint32_t> own(bins[band].count + 1);
      add_histogram(samples.host.slice(first, kTaskSamples), band, bins[band], own);
      own.pop_back();
      mafia::add_counts(own, counts.subspan(band * stretch));
    });
  }

  void count(const PlacedSamples& samples, const RangeTable& table, Counts counts) override {
    for_each_task(samples.host, 1, [&](std::size_t first, std::size_t) {
      std::vector<std::uint32_t> own(counts.size());
      for_each_tile(samples.host.slice(first, kTaskSamples), table,
                    [&](std::size_t, std::span<const Bitmap> bitmaps) {
                      std::size_t whole = table.members.size();
                      for (const mafia::Group& group : table.groups) {
                        own[whole++] +=
                            count_group(bitmaps, table, group, std::span(own).subspan(group.head));
                      }
                    });
      mafia::add_counts(own, counts);
    });
  }

  void label(const PlacedSamples& samples, const RangeTable& table,
             std::span<Label> labels) override {
    for_each_task(samples.host, 1, [&](std::size_t start, std::size_t) {
      for_each_tile(samples.host.slice(start, kTaskSamples), table,
                    [&](std::size_t first, std::span<const Bitmap> bitmaps) {
                      const auto rest = labels.subspan(start + first);
                      label_tile(bitmaps, table, rest.first(std::min(kTileSamples, rest.size())));
                    });
    });
  }
};

}  // namespace

mafia::RangeEngine& range_engine() {
  static CpuRangeEngine engine;
  return engine;
}

std::vector<Label> label_by_rules(std::span<const mafia::Rule> rules, const SampleView& samples) {
  std::vector<Label> labels(samples.count);
  range_engine().label({samples}, mafia::label_table(rules, samples.type), labels);
  return labels;
}

std::vector<std::uint8_t> members_of(std::size_t label, std::span<const mafia::Rule> rules,
                                     const SampleView& samples) {
  const bool is_cluster = label < rules.size();
  const std::vector<Label> labels =
      label_by_rules(is_cluster ? rules.subspan(label, 1) : rules, samples);
  std::vector<std::uint8_t> is_member(labels.size());
  const auto wanted = static_cast<Label>(is_cluster ? 0 : label);
  std::ranges::transform(labels, is_member.begin(), [wanted](Label own) { return own == wanted; });
  return is_member;
}

}  // namespace geocluster::cpu
