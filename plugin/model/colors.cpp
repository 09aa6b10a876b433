#include "geocluster/plugin/model/colors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace geocluster {
namespace {

// More than this many cannot be both true and distinct.
constexpr std::size_t kMostTrueColors = 255;
constexpr Color kUnclusteredGray{192, 192, 192};

std::uint8_t to_level(double share) {
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

/// Lightness rises with the id, as the classes do. Hue turns by the golden angle, so that classes
/// of like brightness look unlike.
Color false_color(std::size_t rank, std::size_t classes) {
  const double lightness =
      0.2 + 0.65 * (static_cast<double>(rank) + 0.5) / static_cast<double>(classes);
  const double hue = 12 * (0.6 + 0.618034 * static_cast<double>(rank));
  const double chroma = 0.6 * std::min(lightness, 1 - lightness);
  const auto channel = [&](double phase) {
    const double sector = std::fmod(phase + hue, 12);
    return to_level(lightness - chroma * std::clamp(std::min(sector - 3, 9 - sector), -1.0, 1.0));
  };
  return {channel(0), channel(8), channel(4)};
}

/// How each class looks in the image. Measurements are stretched as a viewer would: the haze in
/// each band is taken off, and the dark end is brightened.
std::vector<Color> image_colors(const Model& model, const TrueColor& image) {
  const auto value = [&](const ModelClass& entry, std::size_t channel) {
    return model.input_center(entry)[image.bands.at(channel)];
  };
  std::array<double, 3> darkest{};
  double range = std::numeric_limits<double>::min();
  double haze = std::numeric_limits<double>::infinity();
  // Haze weakens from blue to red. Whatever else all classes share is their true colour.
  for (std::size_t c = darkest.size(); c-- > 0;) {
    const auto [low, high] = std::ranges::minmax_element(
        model.classes, {}, [&](const ModelClass& entry) { return value(entry, c); });
    darkest.at(c) = haze = std::min(haze, value(*low, c));
    range = std::max(range, value(*high, c) - haze);
  }
  std::vector<Color> colors(model.classes.size());
  for (std::size_t j = 0; j < colors.size(); ++j) {
    for (std::size_t c = 0; c < darkest.size(); ++c) {
      const double own = value(model.classes[j], c);
      const double stretched = 0.93 * std::sqrt(0.01 + (own - darkest.at(c)) / range);
      colors[j].at(c) = to_level(image.ready_to_show ? own / 255 : stretched);
    }
  }
  return colors;
}

/// Squared, with the channels weighted roughly as the eye does.
int difference(const Color& a, const Color& b) {
  const auto square = [&](std::size_t c) { return (a.at(c) - b.at(c)) * (a.at(c) - b.at(c)); };
  return (3 * square(0) + 4 * square(1) + 2 * square(2)) / 3;
}

/// The colour most like `wanted` that differs from each of `taken` by `least`.
Color nearest_free(const Color& wanted, std::span<const Color> taken, int least) {
  const auto is_free = [&](const Color& color) {
    return std::ranges::all_of(
        taken, [&](const Color& other) { return difference(color, other) >= least; });
  };
  if (is_free(wanted)) return wanted;
  constexpr int kStep = 8;
  constexpr int kLevels = 256 / kStep;
  Color best = wanted;
  int best_cost = std::numeric_limits<int>::max();
  for (int i = 0; i < kLevels * kLevels * kLevels; ++i) {
    const auto level = [i](int place) {
      return static_cast<std::uint8_t>(i / place % kLevels * kStep);
    };
    const Color color{level(1), level(kLevels), level(kLevels * kLevels)};
    // A change of hue counts four times, so that a class keeps its hue if it can.
    const int lightening = color[0] + color[1] + color[2] - wanted[0] - wanted[1] - wanted[2];
    const int cost = 4 * difference(color, wanted) - lightening * lightening;
    if (cost < best_cost && is_free(color)) std::tie(best, best_cost) = std::pair(color, cost);
  }
  return best;
}

void color_clusters(Model& model, const std::optional<TrueColor>& image) {
  const std::size_t count = model.classes.size();
  if (!image || count == 0 || count > kMostTrueColors) {
    for (ModelClass& entry : model.classes) entry.color = false_color(entry.id - 1U, count);
    return;
  }
  const std::vector<Color> wanted = image_colors(model, *image);
  const int gap = std::clamp(52 - static_cast<int>(count) / 2, 16, 44);
  std::vector<Color> taken;
  for (const std::size_t j : model.in_order_of_id()) {
    model.classes[j].color = nearest_free(wanted[j], taken, gap * gap);
    taken.push_back(model.classes[j].color);
  }
}

}  // namespace

void color_classes(Model& model, const std::optional<TrueColor>& image) {
  if (!model.has_rules()) {
    color_clusters(model, image);
    return;
  }
  ModelClass unclustered = std::move(model.classes.back());
  model.classes.pop_back();
  color_clusters(model, image);
  std::vector<Color> taken(std::min(model.classes.size(), kMostTrueColors));
  for (std::size_t j = 0; j < taken.size(); ++j) taken[j] = model.classes[j].color;
  unclustered.color = nearest_free(kUnclusteredGray, taken, 24 * 24);
  model.classes.push_back(std::move(unclustered));
}

Color stand_in_color(std::int64_t value) {
  constexpr std::size_t kColors = 251;
  return false_color(static_cast<std::size_t>(value) % kColors * 97 % kColors, kColors);
}

std::string to_hex(const Color& color) { return fmt::format("#{:02x}", fmt::join(color, "")); }

std::optional<Color> parse_hex(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  if (text.size() != 3 && text.size() != 6) return std::nullopt;
  const std::size_t digits = text.size() / 3;
  Color color{};
  for (std::uint8_t& level : color) {
    const char* const end = &text.front() + digits;
    if (std::from_chars(&text.front(), end, level, 16).ptr != end) return std::nullopt;
    if (digits == 1) level *= 0x11;
    text.remove_prefix(digits);
  }
  return color;
}

}  // namespace geocluster
