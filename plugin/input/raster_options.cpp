#include "geocluster/plugin/input/raster_options.hpp"

#include <cpl_string.h>

#include <limits>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

std::vector<std::string> split_at_commas(std::string_view text) {
  const CPLStringList pieces(
      CSLTokenizeString2(std::string(text).c_str(), ",", CSLT_ALLOWEMPTYTOKENS));
  if (pieces.empty()) throw UsageError("the value is empty");
  return {pieces.List(), pieces.List() + pieces.size()};
}

}  // namespace

OptionValue bind_name_values(std::vector<std::string>& target) {
  const auto add = [&target](std::string_view text) {
    const std::size_t before = target.size();
    for (const std::string& piece : split_at_commas(text)) {
      if (piece.find('=') != std::string::npos) {
        target.push_back(piece);
      } else if (target.size() > before) {
        target.back() += "," + piece;
      } else {
        throw UsageError("expected NAME=VALUE");
      }
    }
  };
  return {.repeatable = true, .set = add};
}

OptionTable declare_options(RasterOptions& options) {
  const auto add_bands = [&options](std::string_view text) {
    for (const std::string& band : split_at_commas(text)) {
      options.bands.push_back(
          static_cast<int>(parse_integer(band, 1, std::numeric_limits<int>::max())));
    }
  };
  const auto set_nodata = [&options](std::string_view text) {
    options.nodata_given = true;
    options.nodata = parse_real(text);
    if (!options.nodata && !EQUAL(std::string(text).c_str(), "none")) {
      throw UsageError("expected a number, or none");
    }
  };
  return {
      {.name = "band",
       .aliases = {"-b"},
       .placeholder = "N[,N...]",
       .help = "Bands to use, counted from 1. Default: all but alpha.",
       .value = {.repeatable = true, .set = add_bands}},
      {.name = "nodata",
       .placeholder = "V|none",
       .help = "Stored value that marks missing data, in place of the declared nodata and of any "
               "assumed fill. Masks, alpha, NaN and infinities still apply.",
       .value = {.set = set_nodata}},
      {.name = "open-option",
       .aliases = {"-oo", "--oo"},
       .placeholder = "NAME=VALUE",
       .help = "GDAL open option for the input.",
       .value = bind_name_values(options.open_options)},
  };
}

}  // namespace geocluster
