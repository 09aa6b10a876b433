#include "geocluster/plugin/html/class_sections.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "geocluster/plugin/html/chart.hpp"
#include "geocluster/plugin/model/colors.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kMostRows = 256;
constexpr std::size_t kMostColumns = 32;
constexpr std::size_t kMostMerges = 20;
constexpr std::size_t kManyBands = 32;
// There, about an eighth of two like-shaped classes' pixels would be taken for the other's.
constexpr double kPoorSeparation = 1.0;

const Json& class_with(const Json& report, const Json& id) {
  const Json& classes = report["classes"];
  return *std::ranges::find_if(classes, [&](const Json& entry) { return entry["id"] == id; });
}

std::string color_of(const Json& entry) {
  return entry["color"].is_null() ? to_hex(stand_in_color(entry["id"]))
                                  : entry["color"].get<std::string>();
}

/// With its id, unless the name tells that.
std::string name_of(const Json& entry) {
  const std::string usual = "Class " + entry["id"].dump();
  const std::string name = entry["name"];
  return name.empty() || name == usual ? usual : fmt::format("{} ({})", name, entry["id"].dump());
}

Html label(const Json& entry) {
  return Html::of(R"(<span class="swatch" style="background:{}"></span>{})", color_of(entry),
                  name_of(entry));
}

/// In square metres, and as a heading.
std::pair<double, const char*> unit_for(double area) {
  if (area >= 1e8) return {1e6, "Area, km²"};
  if (area >= 1e6) return {1e4, "Area, ha"};
  return {1, "Area, m²"};
}

double total(const Json& classes, const char* key) {
  double sum = 0;
  for (const Json& entry : classes) {
    sum += entry.contains(key) && entry[key].is_number() ? entry[key].get<double>() : 0;
  }
  return sum;
}

/// Of the image within each class, or of features, the fields at each centre.
std::vector<Chart::Line> signatures_of(const Json& report, std::size_t bands) {
  std::vector<Chart::Line> lines;
  const auto add = [&](const Json& entry, const Json& values) {
    if (values.size() < bands || lines.size() == kMostRows) return;
    Chart::Line& line = lines.emplace_back(Chart::Line{name_of(entry), color_of(entry), {}});
    // A location comes before the fields.
    for (std::size_t b = values.size() - bands; b < values.size(); ++b) {
      line.values.push_back(values[b].is_number() ? values[b].get<double>() : double{NAN});
    }
  };
  if (report.contains("signatures")) {
    for (const Json& own : report["signatures"]) add(class_with(report, own["id"]), own["mean"]);
  } else if (report.contains("fields")) {
    for (const Json& entry : report["classes"]) add(entry, entry["center"]);
  }
  return lines;
}

Html suggested_merges(const Json& distances, const std::vector<const Json*>& classes) {
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    for (std::size_t j = i + 1; j < classes.size(); ++j) {
      const double distance = distances[i][j];
      if (distance < kPoorSeparation) pairs.emplace_back(distance, i, j);
    }
  }
  if (pairs.empty()) {
    return Html::of("<p>No two classes are closer than {:.1f}, so no merge is suggested.</p>\n",
                    kPoorSeparation);
  }
  std::ranges::sort(pairs);
  Html items;
  for (const auto& [distance, i, j] : std::span(pairs).first(std::min(pairs.size(), kMostMerges))) {
    items +=
        Html::of("<li>{} and {}: {:.2f}</li>\n", label(*classes[i]), label(*classes[j]), distance);
  }
  return Html::of(
      "<p>Suggested merges, the closest first, of {} pair(s) below {:.1f}. To merge two classes, "
      "give "
      "them one number in a table for <code>--recode</code>.</p>\n<ul>{}</ul>\n",
      pairs.size(), kPoorSeparation, items);
}

}  // namespace

std::vector<std::string> band_names(const Json& report) {
  if (!report.contains("bands")) return report.value("fields", std::vector<std::string>());
  std::vector<std::string> names;
  for (const Json& band : report["bands"]) {
    const std::string name = band["name"];
    names.push_back(name.empty() ? band["band"].dump() : name);
  }
  return names;
}

Html legend_table(const Json& report) {
  if (!report.contains("classes") || report["classes"].empty()) return {};
  const Json& classes = report["classes"];
  const double samples = std::max(total(classes, "count"), 1.0);
  const double area = total(classes, "area_m2");
  const auto [unit, unit_name] = unit_for(area);
  Cells header{"Class", report.contains("features") ? "Features" : "Pixels", "Share"};
  if (area > 0) header.emplace_back(unit_name);
  const bool has_rules = classes.front().contains("rule");
  if (has_rules) header.emplace_back("Rule");
  std::vector<Cells> rows;
  for (std::size_t c = 0; c < std::min(classes.size(), kMostRows); ++c) {
    const Json& entry = classes[c];
    rows.push_back(
        {label(entry), grouped(entry["count"]), percent(entry["count"].get<double>() / samples)});
    if (area > 0) {
      rows.back().emplace_back(fmt::format("{:.2f}", entry["area_m2"].get<double>() / unit));
    }
    if (has_rules) rows.back().emplace_back(entry["rule"].get<std::string>());
  }
  Html html = table(header, rows);
  if (classes.size() > rows.size()) {
    html += Html::of("<p>A JSON report lists the other {}.</p>\n",
                     grouped(classes.size() - rows.size()));
  }
  return html;
}

Html signature_chart(const Json& report) {
  const std::vector<std::string> names = band_names(report);
  const bool has_fields = report.contains("fields");
  return draw(
      {.title = has_fields ? "Centre of each class" : "Mean of each class, in the image's units",
       .x_title = has_fields ? "Field" : "Band",
       .positions = names,
       .lines = signatures_of(report, names.size()),
       .width = 1000,
       .height = 380});
}

Html separability_table(const Json& report) {
  if (!report.contains("separability")) {
    const bool was_skipped = report.contains("signatures") && report["signatures"].size() > 1;
    return was_skipped ? Html::of("<p>It was not measured, for so many classes and bands.</p>\n")
                       : Html();
  }
  const Json& distances = report["separability"];
  std::vector<const Json*> classes;
  for (const Json& own : report["signatures"]) classes.push_back(&class_with(report, own["id"]));
  Html html = Html::of(
      "<p>Jeffries-Matusita distances run from 0, for classes that are alike, to 2. Above 1.9, two "
      "classes are well apart.{}</p>\n",
      report["bands"].size() > kManyBands
          ? " In so many bands nearly any two are, so look at their signatures too."
          : "");
  if (classes.size() <= kMostColumns) {
    Cells header{""};
    std::vector<Cells> rows;
    for (std::size_t i = 1; i < classes.size(); ++i) {
      header.emplace_back((*classes[i - 1])["id"].dump());
      Cells& row = rows.emplace_back(1, label(*classes[i]));
      for (std::size_t j = 0; j < i; ++j) {
        const double distance = distances[i][j];
        const Html text = fmt::format("{:.2f}", distance);
        row.push_back(distance < kPoorSeparation ? Html::of("<mark>{}</mark>", text) : text);
      }
    }
    html += table(header, rows);
  }
  html += suggested_merges(distances, classes);
  return html;
}

}  // namespace geocluster
