#pragma once

#include <cstdint>
#include <optional>

#include "geocluster/core/option.hpp"

namespace geocluster {

struct MafiaOptions {
  std::optional<double> alpha;
  std::optional<double> beta;
  std::optional<std::uint64_t> bins;
  std::optional<std::uint64_t> windows;
  std::optional<std::uint64_t> uniform_windows;
  bool keeps_redundant = false;
  std::uint64_t most_work = 16'000'000;

  bool follows_paper() const {
    return alpha || beta || bins || windows || uniform_windows || keeps_redundant;
  }
};

OptionTable declare_options(MafiaOptions& options);

}  // namespace geocluster
