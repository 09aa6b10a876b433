#pragma once

#include <span>
#include <vector>

#include "geocluster/core/mafia/range_engine.hpp"

namespace geocluster::cpu {

mafia::RangeEngine& range_engine();

/// See mafia::label_table().
std::vector<Label> label_by_rules(std::span<const mafia::Rule> rules, const SampleView& samples);

/// Whether the rule of that `label` holds each sample, or for rules.size(), whether none does.
std::vector<bool> members_of(std::size_t label, std::span<const mafia::Rule> rules,
                             const SampleView& samples);

}  // namespace geocluster::cpu
