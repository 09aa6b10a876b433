#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geocluster/plugin/html/markup.hpp"

namespace geocluster {

/// Lines over named positions.
struct Chart {
  struct Line {
    std::string name;
    std::string color;
    std::vector<double> values;  ///< For each position. What is not finite is left out.
  };

  std::string title;
  std::string x_title;
  std::vector<std::string> positions;
  std::vector<Line> lines;
  std::optional<std::size_t> marked{};  ///< A position to point out.
  int width = 440;
  int height = 240;
};

/// A figure with an inline SVG.
Html draw(const Chart& chart);

}  // namespace geocluster
