#include "geocluster/plugin/regions/dissolver.hpp"

#include <fmt/format.h>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostWaiting = std::size_t{1} << 19;

void unpack(const std::vector<int>& words, const Dissolver::TakeOutline& take) {
  Outline outline;
  for (auto word = words.begin(); word != words.end();) {
    outline.ring_ends.resize(static_cast<std::size_t>(*word++));
    for (std::uint32_t& end : outline.ring_ends) end = static_cast<std::uint32_t>(*word++);
    outline.points.resize(outline.ring_ends.back());
    for (Corner& point : outline.points) point = {*word++, *word++};
    take(outline);
  }
}

}  // namespace

void Dissolver::add(const Region& region, const Outline& outline) {
  Group& group = groups_[region.value];
  if (groups_.size() > kMaxListedClasses) {
    throw Error(fmt::format("--dissolve takes at most {} classes, and the map has more",
                            kMaxListedClasses));
  }
  group.measures += region.measures;
  std::vector<int>& words = group.waiting;
  waiting_ -= words.size();
  words.push_back(static_cast<int>(outline.ring_ends.size()));
  for (const std::uint32_t end : outline.ring_ends) words.push_back(static_cast<int>(end));
  for (const Corner& point : outline.points) words.insert(words.end(), {point.y, point.x});
  waiting_ += words.size();
  if (waiting_ > kMostWaiting) store_waiting();
}

void Dissolver::store_waiting() {
  for (auto& [value, group] : groups_) {
    if (!group.waiting.empty()) group.stored.push_back(scratch_.append(group.waiting));
    group.waiting = std::vector<int>();
  }
  waiting_ = 0;
}

void Dissolver::for_each(const Take& take, const Progress& progress) {
  store_waiting();
  std::size_t done = 0;
  for (const auto& entry : groups_) {
    const Group& group = entry.second;
    take(entry.first, group.measures, [&](const TakeOutline& take_outline) {
      for (const ScratchFile::Extent& extent : group.stored) {
        unpack(scratch_.read<int>(extent), take_outline);
      }
    });
    progress.report(static_cast<double>(++done) / static_cast<double>(groups_.size()));
  }
}

}  // namespace geocluster
