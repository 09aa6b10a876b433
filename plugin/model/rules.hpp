#pragma once

// MAFIA's rules, as people and other programs read them.

#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/model/json_field.hpp"

namespace geocluster {

/// Such as `200 <= NIR < 450 and 50 <= SWIR1 < 300`. Empty for the unclustered class.
std::string to_text(const mafia::Rule& rule, const std::vector<ModelBand>& bands);

/// The fields that a rule adds to its class.
Json to_json(const mafia::Rule& rule, const std::vector<ModelBand>& bands);
mafia::Rule read_boxes(const JsonField& boxes, std::size_t bands);

}  // namespace geocluster
