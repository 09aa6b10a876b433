#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/option.hpp"

namespace geocluster {

/// Which class of the reference each class of the map stands for.
enum class Matching : std::uint8_t { kMajority, kSame };
inline constexpr std::array kMatchingNames{"majority", "same"};

struct AccuracyOptions {
  std::string reference;
  std::string layer;
  std::string field;
  std::string crs;
  std::vector<std::string> band;
  std::string nodata;
  std::vector<std::string> open_options;  ///< Of a vector reference: those of the other inputs.
  std::optional<Matching> matching;
  std::string save_recode;
};

/// All but the reference itself.
OptionTable declare_options(AccuracyOptions& options);

}  // namespace geocluster
