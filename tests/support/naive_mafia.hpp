#pragma once

// MAFIA as the paper gives it: level by level, with a scan of all samples for each candidate.

#include <set>
#include <span>
#include <vector>

#include "geocluster/core/mafia/unit_set.hpp"
#include "geocluster/core/mafia/windows.hpp"
#include "geocluster/tests/support/table.hpp"

namespace geocluster::test {

bool holds(const mafia::Box& box, std::span<const double> sample);
bool holds(const mafia::Rule& rule, std::span<const double> sample);

std::set<mafia::Unit> naive_terminal_units(const Table& samples, const mafia::Windows& windows);

/// A cluster's bands, and the rows of its members.
using ClusterMembers = std::pair<std::vector<std::uint32_t>, std::vector<std::size_t>>;
ClusterMembers members_of(const mafia::Rule& rule, const Table& samples);

/// For whole numbers with so few levels that each has its own bin.
std::multiset<ClusterMembers> naive_mafia(const Table& samples, const mafia::PaperGrid& grid);

}  // namespace geocluster::test
