#include "geocluster/plugin/input/band_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/input/alpha.hpp"

namespace geocluster {
namespace {

using Bands = std::vector<std::size_t>;

template <typename Predicate>
Bands bands_where(const Catalog& catalog, const Predicate& holds) {
  Bands found;
  for (std::size_t b = 0; b < catalog.bands.size(); ++b) {
    if (holds(catalog.bands[b])) found.push_back(b);
  }
  return found;
}

/// The first few distinct ones, for a message.
std::string names_of(const Catalog& catalog, const Bands& bands) {
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> names;
  for (const std::size_t b : bands) {
    const std::string& name = catalog.bands[b].name;
    if (name.empty() || std::ranges::count(names, name) > 0) continue;
    if (names.size() == kMostListed) return fmt::format("{}, ...", fmt::join(names, ", "));
    names.push_back(name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Bands bands_named(const Catalog& catalog, const std::string& name) {
  const std::string key = band_key(name);
  return bands_where(catalog, [&](const InputBand& band) {
    return band_key(band.name) == key || EQUAL(band.description.c_str(), name.c_str());
  });
}

/// By number, name or colour. Empty if there is none.
Bands look_up(const Catalog& catalog, const std::string& word, const char* flag) {
  if (word.empty()) return {};
  if (word.find_first_not_of("0123456789") == std::string::npos) {
    const double number = parse_real(word).value_or(0);
    if (number < 1) throw UsageError(fmt::format("{} {}: bands count from 1", flag, word));
    if (number <= static_cast<double>(catalog.bands.size())) {
      return {static_cast<std::size_t>(number) - 1};
    }
    throw Error(fmt::format("{} {}: {} has only {} band(s)", flag, word, catalog.name,
                            catalog.bands.size()));
  }
  Bands named = bands_named(catalog, word);
  const std::optional<std::size_t> channel = channel_of_band(word, Sensor::kUnknown);
  if (!named.empty() || !channel) return named;
  return bands_where(catalog, [&](const InputBand& band) {
    return band.channel == channel && band.kind != BandKind::kPreview;
  });
}

Bands look_up_range(const Catalog& catalog, const std::string& word, const char* flag) {
  const std::size_t dash = word.find('-');
  if (dash == std::string::npos) return {};
  const Bands first = look_up(catalog, word.substr(0, dash), flag);
  const Bands last = look_up(catalog, word.substr(dash + 1), flag);
  if (first.empty() || last.empty()) return {};
  if (first.size() > 1 || last.size() > 1 || first.front() > last.front()) {
    throw UsageError(fmt::format("{} {}: a range runs from one band to a later one", flag, word));
  }
  Bands range;
  for (std::size_t b = first.front(); b <= last.front(); ++b) range.push_back(b);
  return range;
}

/// Empty if neither the names nor the number of bands tell.
Bands bands_of_model(const Catalog& catalog, const Model& model) {
  const auto is_spectral = [](const auto& band) {
    return kind_of_band(band.name) == BandKind::kSpectral;
  };
  const bool names_bind = std::ranges::all_of(model.bands, is_spectral) &&
                          std::ranges::any_of(catalog.bands, is_spectral);
  Bands by_name;
  Bands by_number;
  for (const ModelBand& band : model.bands) {
    by_number.push_back(static_cast<std::size_t>(band.number - 1));
    if (band.name.empty()) continue;
    const Bands named = bands_named(catalog, band.name);
    if (named.size() == 1) by_name.push_back(named.front());
    if (named.empty() && names_bind) {
      throw Error(
          fmt::format("the model needs band {}, which {} lacks; add it, or name the "
                      "model's {} band(s) in their order with -b",
                      band.name, catalog.name, model.bands.size()));
    }
  }
  if (std::set(by_name.begin(), by_name.end()).size() == model.bands.size()) return by_name;
  return model.input_bands == catalog.bands.size() ? by_number : Bands();
}

/// Of each raster, the first band that is marked as alpha, is not `wanted` and holds no data.
Bands find_alphas(const Catalog& catalog, const Bands& wanted, Notes& notes,
                  const Progress& progress) {
  Bands alphas;
  for (const std::size_t b : bands_where(catalog, std::mem_fn(&InputBand::marked_alpha))) {
    const InputBand& band = catalog.bands[b];
    const bool has_one = !alphas.empty() && catalog.bands[alphas.back()].raster == band.raster;
    if (has_one || std::ranges::count(wanted, b) > 0) continue;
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

Bands usual_bands(const Catalog& catalog, const Bands& alphas, Notes& notes) {
  const auto has = [&](BandKind kind) {
    return std::ranges::count(catalog.bands, kind, &InputBand::kind) > 0;
  };
  const bool has_spectral = has(BandKind::kSpectral);
  const bool has_image = has_spectral || has(BandKind::kOther) || has(BandKind::kPreview);
  Bands usual;
  Bands left_out;
  for (std::size_t b = 0; b < catalog.bands.size(); ++b) {
    const InputBand& band = catalog.bands[b];
    if (std::ranges::count(alphas, b) > 0) continue;
    const bool aside = band.on_request || (band.kind == BandKind::kQuality && has_image) ||
                       (band.kind == BandKind::kPreview && has_spectral);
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
  if (!left_out.empty()) {
    const std::string names = names_of(catalog, usual);
    notes.push_back(fmt::format("classified {} and left out {}; -b chooses other bands",
                                names.empty() ? "the image bands" : names,
                                names_of(catalog, left_out)));
  }
  return usual;
}

/// Drops the bands of weight 0.
void apply_weights(const std::vector<double>& weights, BandChoice& choice) {
  if (weights.empty()) return choice.weights.assign(choice.features.size(), 1);
  if (weights.size() != choice.features.size()) {
    throw Error(
        fmt::format("--weights has {} value(s), but {} band(s) are classified; give one per band",
                    weights.size(), choice.features.size()));
  }
  Bands kept;
  for (std::size_t b = 0; b < weights.size(); ++b) {
    if (weights[b] == 0) continue;
    kept.push_back(choice.features[b]);
    choice.weights.push_back(weights[b]);
  }
  choice.features = kept;
}

}  // namespace

Bands find_bands(const Catalog& catalog, const std::vector<std::string>& words, const char* flag) {
  Bands bands;
  for (const std::string& word : words) {
    Bands found = look_up(catalog, word, flag);
    if (found.empty()) found = look_up_range(catalog, word, flag);
    if (found.empty()) {
      const std::string names = names_of(catalog, bands_where(catalog, [](auto&) { return true; }));
      throw Error(fmt::format("{} {}: {} has no such band; give numbers from 1 to {}{}{}", flag,
                              word, catalog.name, catalog.bands.size(),
                              names.empty() ? "" : ", or these names: ", names));
    }
    bands.insert(bands.end(), found.begin(), found.end());
  }
  return bands;
}

BandChoice choose_bands(const Catalog& catalog, const RasterOptions& options, const Model* model,
                        Notes& notes, const Progress& progress) {
  BandChoice choice;
  choice.features = find_bands(catalog, options.bands, "-b");
  if (choice.features.empty() && model != nullptr)
    choice.features = bands_of_model(catalog, *model);
  choice.alphas = find_alphas(catalog, choice.features, notes, progress);
  if (choice.features.empty()) choice.features = usual_bands(catalog, choice.alphas, notes);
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
  return choice;
}

}  // namespace geocluster
