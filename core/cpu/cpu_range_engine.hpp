#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geocluster/core/mafia/range_engine.hpp"

namespace geocluster::cpu {

mafia::RangeEngine& range_engine();

/// See mafia::label_table().
std::vector<Label> label_by_rules(std::span<const mafia::Rule> rules, const SampleView& samples);

/// 1 for each sample that the rule of that `label` holds, or for rules.size(), that none does.
std::vector<std::uint8_t> members_of(std::size_t label, std::span<const mafia::Rule> rules,
                                     const SampleView& samples);

}  // namespace geocluster::cpu
