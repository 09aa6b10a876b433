#pragma once

#include <array>
#include <optional>
#include <string>

#include "geocluster/core/model.hpp"

namespace geocluster {

/// The bands of a model that are red, green and blue.
struct TrueColor {
  std::array<std::size_t, 3> bands{};
  bool ready_to_show = false;  ///< They are bytes that the file marks as these colours.
};

/// Gives classes that are numbered from 1 the colours of the image, if those are known, and in any
/// case colours that can be told apart.
void color_classes(Model& model, const std::optional<TrueColor>& image);

/// For a class or segment that has no colour.
Color stand_in_color(std::int64_t value);

/// #rrggbb
std::string to_hex(const Color& color);
/// Also #rgb, and either without the #.
std::optional<Color> parse_hex(std::string_view text);

}  // namespace geocluster
