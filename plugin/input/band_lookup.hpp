#pragma once

// Finds bands by what users and models call them. Bands are given by their positions in a catalog.

#include <string>
#include <vector>

#include "geocluster/core/model.hpp"
#include "geocluster/plugin/input/catalog.hpp"

namespace geocluster {

using BandList = std::vector<std::size_t>;

/// What numbers, names, roles and ranges stand for. Messages start with `flag`.
BandList find_bands(const Catalog& catalog, const std::vector<std::string>& words,
                    const char* flag);

/// Empty if neither the roles, the names nor the number of bands tell. Throws if one is missing.
BandList find_bands(const Catalog& catalog, const Model& model);

/// Throws if the roles or names show that `bands` are the model's in another order.
void require_order_of(const Model& model, const Catalog& catalog, const BandList& bands);

/// For a message: the first few, and how often each comes.
std::string names_of(const Catalog& catalog, const BandList& bands);

}  // namespace geocluster
