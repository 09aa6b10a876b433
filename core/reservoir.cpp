#include "geocluster/core/reservoir.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <array>
#include <utility>

namespace geocluster {
namespace {

// The spare room spreads the cost of a selection over many insertions.
std::size_t capacity_for(std::size_t size) { return size + size / 2 + 1; }

}  // namespace

Reservoir::Reservoir(SampleType type, std::size_t bands, std::size_t size, Random random)
    : size_(size),
      random_(random),
      values_(type, bands, capacity_for(size)),
      entries_(capacity_for(size)) {
  for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i].position = i;
}

std::size_t Reservoir::bytes_needed(SampleType type, std::size_t bands, std::size_t size) {
  return capacity_for(size) * (bands * size_of(type) + sizeof(Entry)) + size * size_of(type);
}

void Reservoir::offer(const SampleBlock& block) {
  std::array<Entry, 1024> picks{};
  std::size_t picked = 0;
  std::size_t position = 0;
  for (const IndexRun run : block.indices) {
    const Random random = random_;
    const std::uint64_t largest_wanted = largest_wanted_;
    for (std::uint64_t i = 0; i < run.count; ++i, ++position) {
      picks[picked] = {random.bits(run.first + i), position};
      picked += picks[picked].key <= largest_wanted ? 1U : 0U;
      if (picked == picks.size()) {
        insert(block.samples.view(), picks);
        picked = 0;
      }
    }
  }
  insert(block.samples.view(), std::span(picks).first(picked));
}

void Reservoir::insert(const SampleView& samples, std::span<const Entry> picks) {
  const std::scoped_lock lock(mutex_);
  with_type(samples.type, [&]<typename T>() {
    for (const Entry& pick : picks) {
      if (pick.key > largest_wanted_) continue;
      Entry& entry = entries_[held_++];
      entry.key = pick.key;
      for (std::size_t b = 0; b < samples.bands; ++b) {
        values_.band<T>(b)[entry.position] = samples.band<T>(b)[pick.position];
      }
      if (held_ == entries_.size()) drop_surplus();
    }
  });
}

void Reservoir::drop_surplus() {
  const std::span<Entry> held = std::span(entries_).first(held_);
  const auto last_kept = held.begin() + static_cast<std::ptrdiff_t>(size_ - 1);
  std::ranges::nth_element(held, last_kept, {}, &Entry::key);
  largest_wanted_ = last_kept->key;
  held_ = size_;
}

SampleBuffer Reservoir::take() && {
  if (held_ > size_) drop_surplus();
  entries_.resize(held_);
  tbb::parallel_sort(entries_, [](const Entry& a, const Entry& b) { return a.key < b.key; });
  with_type(values_.view().type, [&]<typename T>() {
    std::vector<T> sorted(held_);
    for (std::size_t b = 0; b < values_.view().bands; ++b) {
      T* band = values_.band<T>(b);
      for (std::size_t i = 0; i < held_; ++i) sorted[i] = band[entries_[i].position];
      std::ranges::copy(sorted, band);
    }
  });
  values_.keep(std::array{IndexRun{0, held_}});
  return std::move(values_);
}

}  // namespace geocluster
