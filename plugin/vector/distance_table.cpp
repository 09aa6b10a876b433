#include "geocluster/plugin/vector/distance_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

constexpr float kAbsent = -1;
constexpr float kUnreachableRatio = 1024;
constexpr double kLargestDistance = 1e15;

/// From, to and distance: by their names, or else by their order if there are no others.
std::array<int, 3> find_columns(const VectorSource& rows) {
  using Names = std::vector<std::string>;
  const auto from = rows.find_field(Names{"from", "from_id", "fromid", "origin", "origin_id",
                                          "originid", "source", "inputid", "in_fid"});
  const auto to = rows.find_field(Names{"to", "to_id", "toid", "destination", "destination_id",
                                        "destinationid", "target", "targetid", "near_fid"});
  auto distance = rows.find_field(
      Names{"distance", "total_cost", "cost", "time", "minutes", "duration", "near_dist"});
  const Names all = rows.field_names();
  if (from && to && !distance && all.size() == 3) distance = 3 - *from - *to;
  if (from && to && distance) return {*from, *to, *distance};
  if (all.size() == 3) return {0, 1, 2};
  throw Error(
      fmt::format("--distances {} has the columns {:.200}; give one pair a row, in columns named "
                  "from, to and distance",
                  rows.name(), fmt::to_string(fmt::join(all, ", "))));
}

/// A spreadsheet drops leading zeros, and may add decimals.
std::string key_of(const std::string& id) {
  const std::size_t start = std::min(id.find_first_not_of('0'), id.size() - 1);
  const std::size_t end = id.ends_with(".0") ? id.size() - 2 : id.size();
  const std::string digits = start < end ? id.substr(start, end - start) : "0";
  return digits.find_first_not_of("0123456789") == std::string::npos ? digits : id;
}

std::unordered_map<std::string, std::size_t> index_of(const std::vector<std::string>& ids) {
  std::unordered_map<std::string, std::size_t> index;
  for (const std::string& id : ids) {
    if (!index.emplace(key_of(id), index.size()).second) {
      throw Error(fmt::format(
          "two features have the id {:.40}; choose a field that tells them apart with --id-field",
          id));
    }
  }
  return index;
}

/// Fills in the absent pairs, and returns how many of those between named features stay
/// unreachable.
std::size_t complete(FeatureDistances& distances) {
  std::vector<float>& values = distances.table->values;
  const std::size_t size = distances.table->size;
  distances.table->unreachable = kUnreachableRatio * std::max(std::ranges::max(values), 0x1p-60F);
  std::size_t unreachable = 0;
  for (std::size_t i = 0; i < size; ++i) {
    values[i * size + i] = 0;
    for (std::size_t j = 0; j < i; ++j) {
      float& there = values[i * size + j];
      float& back = values[j * size + i];
      if (there == kAbsent && back == kAbsent) {
        // Features that the table does not name take no part, and must not coarsen the costs.
        const bool counts = distances.is_named[i] && distances.is_named[j];
        unreachable += counts ? 1 : 0;
        there = counts ? distances.table->unreachable : 0;
      }
      if (there == kAbsent) there = back;
      if (back == kAbsent) back = there;
    }
  }
  return unreachable;
}

}  // namespace

FeatureDistances read_distances(const VectorSource& rows, const std::vector<std::string>& ids,
                                Notes& notes, const Progress& progress) {
  const std::array columns = find_columns(rows);
  const auto index = index_of(ids);
  FeatureDistances distances{std::make_shared<DistanceTable>(), std::vector<bool>(ids.size())};
  *distances.table = {static_cast<std::uint32_t>(ids.size()),
                      std::vector(ids.size() * ids.size(), kAbsent)};
  std::size_t strangers = 0;
  rows.read(columns, false, [&](const OGRFeature& row) {
    if (row.GetFID() % 4096 == 0) progress.poll();
    const auto find = [&](int column) {
      const std::optional<std::string> id = rows.text(row, column);
      return id ? index.find(key_of(*id)) : index.end();
    };
    const auto from = find(columns[0]);
    const auto to = find(columns[1]);
    const std::optional<double> distance = rows.number(row, columns[2]);
    strangers += from == index.end() || to == index.end() ? 1U : 0U;
    if (from == index.end() || to == index.end() || !distance) return;
    if (*distance < 0 || *distance > kLargestDistance) {
      throw Error(
          fmt::format("{0}: the distance is {1}, and must be from 0 to {2}; if it marks a missing "
                      "value, pass --nodata {1}",
                      rows.place_of(row), *distance, kLargestDistance));
    }
    float& value = distances.table->values[from->second * ids.size() + to->second];
    if (value != kAbsent && value != static_cast<float>(*distance)) {
      throw Error(
          fmt::format("{}: the distance from {} to {} is {}, but an earlier row says {}; keep one",
                      rows.place_of(row), from->first, to->first, *distance, value));
    }
    value = static_cast<float>(*distance) + 0.0F;
    distances.is_named[from->second] = distances.is_named[to->second] = true;
  });

  if (!std::ranges::contains(distances.is_named, true)) {
    throw Error(
        fmt::format("no row of {} joins two of the features, whose ids are such as {:.40}; choose "
                    "their field with --id-field",
                    rows.name(), ids.front()));
  }
  if (strangers > 0) {
    notes.push_back(
        fmt::format("{} row(s) of {} name a feature that is not clustered, and were left out",
                    strangers, rows.name()));
  }
  if (const std::size_t pairs = complete(distances); pairs > 0) {
    notes.push_back(
        fmt::format("{} pair(s) of features have no distance in {}, and were taken as unreachable",
                    pairs, rows.name()));
  }
  return distances;
}

}  // namespace geocluster
