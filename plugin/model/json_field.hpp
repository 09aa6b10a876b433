#pragma once

#include <span>
#include <string>
#include <vector>

#include "geocluster/core/error.hpp"
#include "geocluster/core/samples.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"

namespace geocluster {

/// A value in a JSON document. Whatever is missing or wrong throws an Error that says where.
class JsonField {
 public:
  /// `json` must outlive it. Messages start with `context`.
  JsonField(const Json& json, std::string context, std::string place = "")
      : json_(&json), context_(std::move(context)), place_(std::move(place)) {}

  const Json& json() const { return *json_; }
  /// Whether it has that field, and the field is not null.
  bool has(const char* key) const { return json_->contains(key) && !(*json_)[key].is_null(); }
  JsonField operator[](const char* key) const;
  std::vector<JsonField> items(std::size_t fewest, std::size_t most) const;

  std::string text() const;
  /// Its position among `names`.
  std::size_t choice(std::span<const char* const> names) const;
  std::uint64_t integer(std::uint64_t min, std::uint64_t max) const;
  double number(double min = -kMaxMagnitude, double max = kMaxMagnitude) const;
  std::vector<double> numbers(std::size_t count, double largest = kMaxMagnitude) const;

  /// `expected` completes "... must be".
  Error wrong(const std::string& expected) const;

 private:
  const Json* json_;
  std::string context_;
  std::string place_;
};

}  // namespace geocluster
