#include "geocluster/plugin/model/json_field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "geocluster/core/option.hpp"

namespace geocluster {

JsonField JsonField::operator[](const char* key) const {
  const std::string place = place_.empty() ? key : place_ + '.' + key;
  if (!json_->contains(key)) throw Error(fmt::format("{}: {} is missing", context_, place));
  return {(*json_)[key], context_, place};
}

std::vector<JsonField> JsonField::items(std::size_t fewest, std::size_t most) const {
  if (!json_->is_array() || json_->size() < fewest || json_->size() > most) {
    throw wrong(fewest == most ? fmt::format("a list of {} items", most)
                               : fmt::format("a list of {} to {} items", fewest, most));
  }
  std::vector<JsonField> fields;
  for (const Json& item : *json_) {
    fields.emplace_back(item, context_, fmt::format("{}[{}]", place_, fields.size()));
  }
  return fields;
}

std::string JsonField::text() const {
  if (!json_->is_string()) throw wrong("text in double quotes");
  return json_->get<std::string>();
}

std::size_t JsonField::choice(std::span<const char* const> names) const {
  const auto found = std::ranges::find(names, lower_case(text()));
  if (found == names.end()) throw wrong(fmt::format("one of {}", fmt::join(names, ", ")));
  return static_cast<std::size_t>(found - names.begin());
}

std::uint64_t JsonField::integer(std::uint64_t min, std::uint64_t max) const {
  const double value = json_->is_number() ? json_->get<double>() : -1;
  if (value != std::trunc(value) || value < static_cast<double>(min) ||
      value > static_cast<double>(max)) {
    throw wrong(fmt::format("a whole number from {} to {}", min, max));
  }
  return static_cast<std::uint64_t>(value);
}

double JsonField::number(double min, double max) const {
  if (!json_->is_number() || json_->get<double>() < min || json_->get<double>() > max) {
    throw wrong(fmt::format("a number from {} to {}", min, max));
  }
  return json_->get<double>();
}

std::vector<double> JsonField::numbers(std::size_t count, double largest) const {
  const auto fits = [&](const Json& item) {
    return item.is_number() && std::abs(item.get<double>()) <= largest;
  };
  if (!json_->is_array() || json_->size() != count ||
      !std::ranges::all_of(json_->get_ref<const Json::array_t&>(), fits)) {
    throw wrong(fmt::format("a list of {} numbers within +-{}", count, largest));
  }
  return json_->get<std::vector<double>>();
}

Error JsonField::wrong(const std::string& expected) const {
  return Error{fmt::format("{}: {} must be {}", context_, place_, expected)};
}

}  // namespace geocluster
