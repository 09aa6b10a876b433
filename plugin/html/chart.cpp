#include "geocluster/plugin/html/chart.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

constexpr double kLeft = 64;
constexpr double kRight = 24;
constexpr double kTop = 10;
constexpr double kBottom = 44;
constexpr std::size_t kLetterWidth = 7;
constexpr std::size_t kLongestLabel = 14;
constexpr std::size_t kMostDots = 40;

/// Runs over round numbers.
struct Axis {
  explicit Axis(const Chart& chart) {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (const Chart::Line& line : chart.lines) {
      for (const double value : line.values) {
        if (!std::isfinite(value)) continue;
        least = std::min(least, value);
        most = std::max(most, value);
      }
    }
    if (least > most) return;
    // Labels must differ within their digits.
    const double span = std::max(most - least, 1e-4 * std::abs(most));
    if (std::isnormal(span / 4)) {
      const double power = std::pow(10, std::floor(std::log10(span / 4)));
      step = power * std::exp2(std::floor(std::log2(span / 4 / power) + 0.5));
      step = step > 3 * power ? 5 * power : step;
    }
    first = std::floor(least / step);
    steps = std::max(static_cast<int>(std::ceil(most / step) - first), 1);
  }

  double tick(int i) const { return (first + i) * step; }

  double first = 0;  ///< In steps.
  double step = 1;
  int steps = 1;
};

class Canvas {
 public:
  explicit Canvas(const Chart& chart) : chart_(chart), axis_(chart) {}

  Html axes() const {
    Html html;
    for (int i = 0; i <= axis_.steps; ++i) {
      html += Html::of(
          R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:.7g}</text>)",
          kLeft, y(axis_.tick(i)), chart_.width - kRight, kLeft - 8, axis_.tick(i));
    }
    const std::vector<std::string>& names = chart_.positions;
    const std::size_t letters =
        std::min(std::ranges::max(names, {}, &std::string::size).size(), kLongestLabel);
    const std::size_t every = divide_up(names.size() * (letters + 2) * kLetterWidth,
                                        static_cast<std::size_t>(chart_.width - kLeft - kRight));
    for (std::size_t i = 0; i < names.size(); i += every) {
      html +=
          label(x(i), chart_.height - kBottom + 18, fmt::format("{:.{}}", names[i], kLongestLabel));
    }
    html += label((chart_.width + kLeft - kRight) / 2, chart_.height - 6, chart_.x_title);
    if (chart_.marked) {
      html += Html::of(R"(<path class="mark" d="M{:.1f} {}V{}"/>)", x(*chart_.marked), kTop,
                       chart_.height - kBottom);
    }
    return html;
  }

  Html line(const Chart::Line& line) const {
    std::string points;
    Html dots;
    for (std::size_t i = 0; i < line.values.size(); ++i) {
      if (!std::isfinite(line.values[i])) continue;
      points += fmt::format("{:.1f},{:.1f} ", x(i), y(line.values[i]));
      if (line.values.size() > kMostDots) continue;
      dots += Html::of(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/>)", x(i), y(line.values[i]));
    }
    return Html::of(R"(<g class="line" color="{}"><title>{}</title><polyline points="{}"/>{}</g>)",
                    line.color, line.name, points, dots);
  }

 private:
  static Html label(double x, double y, const std::string& text) {
    return Html::of(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x, y, text);
  }

  double x(std::size_t position) const {
    return kLeft + (chart_.width - kLeft - kRight) * (static_cast<double>(position) + 0.5) /
                       static_cast<double>(chart_.positions.size());
  }
  double y(double value) const {
    const double share = (value / axis_.step - axis_.first) / axis_.steps;
    return chart_.height - kBottom - share * (chart_.height - kTop - kBottom);
  }

  const Chart& chart_;
  Axis axis_;
};

}  // namespace

Html draw(const Chart& chart) {
  if (chart.positions.empty() || chart.lines.empty()) return {};
  const Canvas canvas(chart);
  Html body = canvas.axes();
  for (const Chart::Line& line : chart.lines) body += canvas.line(line);
  return Html::of(
      "<figure><figcaption>{0}</figcaption>"
      "<svg viewBox=\"0 0 {1} {2}\" style=\"max-width:{1}px\" role=\"img\" "
      "aria-label=\"{0}\">{3}</svg>"
      "</figure>\n",
      chart.title, chart.width, chart.height, body);
}

}  // namespace geocluster
