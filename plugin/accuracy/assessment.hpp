#pragma once

#include <string>

#include "geocluster/plugin/accuracy/reference.hpp"
#include "geocluster/plugin/accuracy/scores.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/regions/recode_table.hpp"

namespace geocluster {

/// A map, scored against a reference.
class Assessment {
 public:
  /// `legend` lists the map's classes. They are recoded by `first`, and then matched with the
  /// reference's. Throws Error if the two have no sample in common.
  Assessment(const CrossTable& table, const Reference& reference, const MapLegend& legend,
             const RecodeTable& first, Matching matching);

  /// From the map's classes to the reference's. Those that match none get unused numbers.
  const RecodeTable& recoding() const { return recoding_; }

  void add_notes(Notes& notes) const;
  Json to_json() const;
  /// For a terminal.
  std::string to_text() const;

 private:
  std::string name_of(MapValue value) const;
  /// The map's classes that stand for it.
  std::vector<MapValue> sources_of(MapValue value) const;

  const CrossTable& table_;
  const Reference& reference_;
  Matching matching_;
  RecodeTable recoding_;
  Confusion confusion_;
  Agreement agreement_;
};

}  // namespace geocluster
