#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "geocluster/plugin/regions/runs.hpp"

namespace geocluster {

/// New values for classes, and names and colours for those. Other classes keep their values.
struct RecodeTable {
  std::map<MapValue, MapValue> targets;  ///< kNoValue removes a class.
  std::map<MapValue, std::string> names;
  std::map<MapValue, Color> colors;

  MapValue operator()(MapValue value) const {
    const auto found = targets.find(value);
    return found != targets.end() ? found->second : value;
  }

  /// A target that is the map's `nodata` value removes its class, unless the table names it.
  /// Returns whether that value is thereby taken.
  bool settle_nodata(std::optional<double> nodata);

  void apply(Runs& runs) const;
  /// Where the table is silent, a class that others join keeps its name and colour, and a new one
  /// takes those of the first that goes into it.
  MapLegend apply(const MapLegend& legend) const;
};

/// A CSV whose columns are from, to, and perhaps name and color. Throws Error.
RecodeTable read_recode_table(const std::string& path);
/// Messages call the file `name`.
void write_recode_table(const RecodeTable& table, const std::filesystem::path& file,
                        const std::string& name);

}  // namespace geocluster
