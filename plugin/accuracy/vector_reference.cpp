#include "geocluster/plugin/accuracy/vector_reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/area_mask.hpp"
#include "geocluster/plugin/regions/class_map.hpp"
#include "geocluster/plugin/regions/strips.hpp"
#include "geocluster/plugin/vector/vector_source.hpp"

namespace geocluster {
namespace {

using Code = AreaMask::Label;

// What OGR holds for a geometry besides its coordinates.
constexpr std::size_t kGeometryBytes = 256;

int class_field(const VectorSource& source, const std::string& given) {
  std::vector<int> others;
  for (int f = 0; f < source.definition().GetFieldCount(); ++f) {
    if (!source.holds_location(f)) others.push_back(f);
  }
  if (given.empty() && others.size() == 1) return others.front();
  return source.field(given.empty() ? kClassBand : given, "--reference-field");
}

/// The classes of a layer's features, and what it would take to hold those.
struct Survey {
  Survey(const VectorSource& source, int field) {
    source.read({&field, 1}, true, [&](const OGRFeature& feature) {
      const OGRGeometry* geometry = feature.GetGeometryRef();
      const std::optional<std::string> text = source.text(feature, field);
      if (!text) {
        ++unlabeled;
        return;
      }
      if (codes.try_emplace(lower_case(*text), static_cast<Code>(codes.size() + 1)).second) {
        names.push_back(*text);
      }
      if (codes.size() > kMaxReferenceClasses) {
        throw Error(
            fmt::format("{} has over {} classes in its field {}; name another with "
                        "--reference-field",
                        source.name(), kMaxReferenceClasses,
                        source.field_names()[static_cast<std::size_t>(field)]));
      }
      bytes += kGeometryBytes;
      if (geometry == nullptr || geometry->IsEmpty() != FALSE) return;
      bytes += geometry->WkbSize();
      dimensions.insert(geometry->getDimension());
    });
  }

  std::map<std::string, Code> codes;   ///< From 1, by the text in lower case.
  std::vector<std::string> names{""};  ///< By code, as first written.
  std::set<int> dimensions;
  std::size_t bytes = 0;
  std::size_t unlabeled = 0;
};

class VectorReference final : public Reference {
 public:
  VectorReference(const VectorSource& source, int field, const Grid& grid, std::size_t most_bytes,
                  Notes& notes)
      : survey_(source, field) {
    files = source.files();
    require_usable(source, most_bytes);
    number_classes(source, field);
    if (survey_.unlabeled > 0) {
      notes.push_back(fmt::format("{} feature(s) of {} have no class, and were left out",
                                  survey_.unlabeled, source.name()));
    }
    const auto read = [&](const std::function<void(const OGRFeature&, Code)>& visit) {
      source.read({&field, 1}, true, [&](const OGRFeature& feature) {
        if (const auto text = source.text(feature, field)) {
          visit(feature, survey_.codes.at(lower_case(*text)));
        }
      });
    };
    const std::string what = "the reference " + source.name();
    if (survey_.dimensions.contains(2)) {
      const auto for_each = [&](const AreaMask::Visit& visit) {
        read([&](const OGRFeature& feature, Code code) { visit(feature.GetGeometryRef(), code); });
      };
      areas_.emplace(AreaMask::Source{what, source.crs(), for_each}, grid, notes);
      return;
    }
    samples = "points";
    require_placeable(what, source.crs(), grid, notes);
    if (!same_crs(source.crs(), grid.crs)) {
      to_map_ = reprojection(parse_crs(source.crs()), parse_crs(grid.crs), source.name());
    }
    const double turn = whole_turn(grid.crs);
    read([&](const OGRFeature& feature, Code code) {
      for (const Point point : points_of(source, feature)) place(point, code, grid, turn);
    });
    std::ranges::sort(points_, {}, &Sample::row);
  }

  MemoryNeed need() const override {
    // Two drawings of a strip, and GDAL's canvas.
    return {survey_.bytes, areas_ ? 3 * sizeof(Code) * StripLimits().pixels : 0};
  }

  Comparison open() const override {
    return [this](const Runs& map, CrossTable& table) {
      areas_ ? compare_areas(*areas_, map, table) : compare_points(map, table);
    };
  }

 private:
  struct Sample {
    int row = 0;
    int column = 0;
    MapValue value = 0;
  };

  void require_usable(const VectorSource& source, std::size_t most_bytes) const {
    if (!source.has_location()) {
      throw Error(source.name() +
                  " has no locations; give it columns named x and y, or longitude and latitude");
    }
    if (survey_.dimensions.contains(1) || survey_.dimensions.size() > 1) {
      throw Error(source.name() + " must hold only polygons or only points; buffer any lines");
    }
    if (survey_.bytes > most_bytes) {
      throw Error(fmt::format("{} is held in memory, and needs --memory {}M or more", source.name(),
                              divide_up(2 * survey_.bytes, kMebibyte)));
    }
  }

  void number_classes(const VectorSource& source, int field) {
    std::vector<std::string> words(survey_.names.begin() + 1, survey_.names.end());
    const std::size_t numbers = std::erase_if(words, [&](const std::string& word) {
      return is_map_value(source.parse(word, field).value_or(NAN));
    });
    if (words.size() == 1 && numbers > 1) {
      throw Error(
          fmt::format("the classes of {} are whole numbers, except for \"{:.40}\"; correct that, "
                      "or if it marks a missing class, pass it to --reference-nodata",
                      source.name(), words.front()));
    }
    has_only_names = !words.empty();
    values_.resize(survey_.codes.size() + 1, kNoValue);
    for (const auto& [text, code] : survey_.codes) {
      values_[code] = has_only_names ? std::ssize(legend.classes) + 1
                                     : static_cast<MapValue>(source.parse(text, field).value_or(0));
      legend.classes[values_[code]].name = has_only_names ? survey_.names[code] : "";
    }
  }

  static std::vector<Point> points_of(const VectorSource& source, const OGRFeature& feature) {
    const OGRGeometry* geometry = feature.GetGeometryRef();
    std::vector<Point> points;
    if (geometry != nullptr && wkbFlatten(geometry->getGeometryType()) == wkbMultiPoint) {
      for (const OGRPoint* part : *geometry->toMultiPoint()) {
        points.push_back({part->getX(), part->getY()});
      }
    } else if (const std::optional<Point> point = source.point(feature)) {
      points.push_back(*point);
    }
    return points;
  }

  void place(Point point, Code code, const Grid& grid, double turn) {
    const GdalErrors ignored("");
    if (!to_map_ || to_map_->Transform(1, &point.x, &point.y) != FALSE) {
      for (const double shift : {0.0, turn, -turn}) {
        const auto [x, y] = grid.to_pixel({point.x + shift, point.y});
        if (x >= 0 && y >= 0 && x < grid.size.width && y < grid.size.height) {
          points_.push_back({static_cast<int>(y), static_cast<int>(x), values_[code]});
          return;
        }
      }
    }
    ++outside;
  }

  void compare_points(const Runs& map, CrossTable& table) const {
    for (auto point = std::ranges::lower_bound(points_, map.top, {}, &Sample::row);
         point != points_.end() && point->row < map.top + map.rows(); ++point) {
      const std::span<const Run> row = map.row(point->row - map.top);
      table.add(std::ranges::upper_bound(row, point->column, {}, &Run::end)->value, point->value,
                1);
    }
  }

  void compare_areas(const AreaMask& areas, const Runs& map, CrossTable& table) const {
    const Window strip{0, map.top, {map.width(), map.rows()}};
    const std::vector<Code> least = areas.burn(strip, AreaMask::Winner::kLeast);
    const std::vector<Code> greatest = areas.burn(strip, AreaMask::Winner::kGreatest);
    std::size_t i = 0;
    for (int y = 0; y < map.rows(); ++y) {
      Runs row{map.top + y};
      for (int x = 0; x < map.width(); ++x, ++i) {
        const bool is_contested = values_[least[i]] != values_[greatest[i]];
        table.contested += is_contested ? 1 : 0;
        row.extend(is_contested ? kNoValue : values_[least[i]], x + 1);
      }
      row.end_row();
      table.add(map, row);
    }
  }

  Survey survey_;
  std::vector<MapValue> values_;  ///< By code.
  std::optional<AreaMask> areas_;
  Reprojection to_map_;
  std::vector<Sample> points_;
};

}  // namespace

std::unique_ptr<Reference> open_vector_reference(const AccuracyOptions& options, const Grid& grid,
                                                 std::size_t most_bytes, Notes& notes) {
  refuse_beside("a vector reference", {{"--reference-band", !options.band.empty()}});
  VectorOptions own;
  own.layer = options.layer;
  own.crs = options.crs;
  own.open_options = options.open_options;
  if (!options.nodata.empty() && lower_case(options.nodata) != "none") {
    own.nodata = {options.nodata};
  }
  const VectorSource source(options.reference, own, most_bytes, notes);
  return std::make_unique<VectorReference>(source, class_field(source, options.field), grid,
                                           most_bytes, notes);
}

}  // namespace geocluster
