#include "geocluster/plugin/input/band_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/alpha.hpp"

namespace geocluster {
namespace {

/// Of each raster, the first band that is marked as alpha, is not `wanted` and holds no data.
BandList find_alphas(const Catalog& catalog, const BandList& wanted, Notes& notes,
                     const Progress& progress) {
  BandList alphas;
  for (std::size_t b = 0; b < catalog.bands.size(); ++b) {
    const InputBand& band = catalog.bands[b];
    const bool has_one = !alphas.empty() && catalog.bands[alphas.back()].raster == band.raster;
    if (!band.marked_alpha || has_one || std::ranges::contains(wanted, b)) continue;
    const InputRaster& raster = catalog.rasters[band.raster];
    const Dataset dataset = open_raster(raster.path, raster.open_options);
    if (alpha_holds_data(*dataset->GetRasterBand(band.number), raster.sources.block, progress)) {
      notes.push_back(fmt::format(
          "band {} is marked as alpha, but its values are measurements; it is data, not a mask",
          b + 1));
    } else {
      alphas.push_back(b);
    }
  }
  return alphas;
}

BandList usual_bands(const Catalog& catalog, const BandList& alphas) {
  const bool has_spectral = std::ranges::any_of(catalog.bands, [](const InputBand& band) {
    return band.kind == BandKind::kSpectral || !band.role.empty();
  });
  const bool has_image = std::ranges::any_of(
      catalog.bands, [](const InputBand& band) { return band.kind != BandKind::kQuality; });
  BandList usual;
  BandList left_out;
  for (std::size_t b = 0; b < catalog.bands.size(); ++b) {
    const InputBand& band = catalog.bands[b];
    if (std::ranges::contains(alphas, b)) continue;
    const bool aside = band.on_request || (band.kind == BandKind::kQuality && has_image) ||
                       (band.kind == BandKind::kByproduct && has_spectral);
    (aside ? left_out : usual).push_back(b);
    if (!aside && band.paletted) {
      throw Error(
          fmt::format("{} holds palette indices, which may not be measurements; pass -b {} "
                      "to cluster them as numbers, or cluster their colours after "
                      "gdal_translate -expand rgb",
                      catalog.describe(band), b + 1));
    }
  }
  if (usual.empty()) {
    throw Error(fmt::format("{} has only {}, which are not classified unless -b names them",
                            catalog.name, names_of(catalog, left_out)));
  }
  return usual;
}

/// Band numbers count places in the stack, and a pattern can match more files than were meant.
void note_bands(const Catalog& catalog, const BandChoice& choice, bool chosen_by_user,
                Notes& notes) {
  BandList left_out;
  for (std::size_t b = 0; b < catalog.bands.size() && !chosen_by_user; ++b) {
    if (std::ranges::count(choice.features, b) + std::ranges::count(choice.alphas, b) == 0) {
      left_out.push_back(b);
    }
  }
  const std::string names = names_of(catalog, choice.features);
  const std::string others = names_of(catalog, left_out);
  if (!others.empty()) {
    notes.push_back(fmt::format("classified {} and left out {}; -b chooses other bands",
                                names.empty() ? "the image bands" : names, others));
  } else if (catalog.rasters.size() > 1 &&
             catalog.bands[choice.features.front()].kind == BandKind::kSpectral) {
    notes.push_back("classified " + names);
  }
}

}  // namespace

void apply_weights(const std::vector<double>& weights, BandChoice& choice) {
  if (weights.empty()) {
    choice.weights.assign(choice.features.size(), 1);
    return;
  }
  if (weights.size() != choice.features.size()) {
    throw Error(
        fmt::format("--weights has {} value(s), but {} band(s) are classified; give one per band",
                    weights.size(), choice.features.size()));
  }
  BandList kept;
  for (std::size_t b = 0; b < weights.size(); ++b) {
    if (weights[b] == 0) continue;
    kept.push_back(choice.features[b]);
    choice.weights.push_back(weights[b]);
  }
  choice.features = kept;
}

BandChoice choose_bands(const Catalog& catalog, const RasterOptions& options, const Model* model,
                        Notes& notes, const Progress& progress) {
  BandChoice choice;
  choice.features = find_bands(catalog, options.bands, "-b");
  choice.alphas = find_alphas(catalog, choice.features, notes, progress);
  if (choice.features.empty() && model != nullptr) {
    const BandList found = find_bands(catalog, *model);
    if (std::ranges::find_first_of(found, choice.alphas) == found.end()) choice.features = found;
  }
  if (choice.features.empty()) choice.features = usual_bands(catalog, choice.alphas);
  apply_weights(options.weights, choice);

  const std::size_t count = choice.features.size();
  if (model != nullptr && count != model->bands.size()) {
    throw Error(
        fmt::format("the model has {} band(s), but {} gives {}; choose the model's bands, "
                    "in its order, with -b",
                    model->bands.size(), options.bands.empty() ? catalog.name : "-b", count));
  }
  if (count > kMaxBands) {
    throw Error(fmt::format("{} has {} bands, and the limit is {}; choose some with -b",
                            catalog.name, count, kMaxBands));
  }
  if (model != nullptr && options.bands.empty()) require_order_of(*model, catalog, choice.features);
  note_bands(catalog, choice, !options.bands.empty() || model != nullptr, notes);
  return choice;
}

}  // namespace geocluster
