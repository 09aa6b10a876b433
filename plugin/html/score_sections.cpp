#include "geocluster/plugin/html/score_sections.hpp"

#include <fmt/ranges.h>

#include "geocluster/plugin/html/chart.hpp"

namespace geocluster {
namespace {

constexpr const char* kInk = "#1864ab";
constexpr std::size_t kMostClassesInMatrix = 50;
constexpr std::size_t kMostListedIterations = 5;

std::string percent_or_dash(const Json& share) { return share.is_null() ? "-" : percent(share); }

std::string score(const Json& value) {
  return value.is_null() ? "-" : fmt::format("{:.3f}", value.get<double>());
}

Html confusion_table(const Json& accuracy) {
  const Json& classes = accuracy["classes"];
  const std::size_t columns = classes.size() <= kMostClassesInMatrix ? classes.size() : 0;
  Cells header{columns > 0 ? "Reference class: mapped ↓, true →" : "Reference class",
               "Map's classes"};
  for (std::size_t j = 0; j < columns; ++j) header.emplace_back(classes[j]["id"].dump());
  header.insert(header.end(), {"User's", "Producer's"});
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const Json& entry = classes[i];
    Cells& row = rows.emplace_back(
        1, Html::of("<b>{}</b> {}", entry["id"].dump(), entry["name"].get<std::string>()));
    row.emplace_back(
        fmt::to_string(fmt::join(entry["map_classes"].get<std::vector<std::int64_t>>(), ", ")));
    for (std::size_t j = 0; j < columns; ++j) {
      const Html count = grouped(accuracy["confusion"][i][j]);
      row.push_back(i == j ? Html::of("<b>{}</b>", count) : count);
    }
    row.insert(row.end(), {percent_or_dash(entry["users_accuracy"]),
                           percent_or_dash(entry["producers_accuracy"])});
  }
  return table(header, rows);
}

}  // namespace

Html convergence_chart(const Json& report) {
  if (!report.contains("model") || !report["model"].is_null()) return {};
  Html html =
      Html::of("<p>The fit {} after {} iteration(s) of its last stage, on {} samples.</p>\n",
               report["converged"] ? "converged" : "stopped without converging",
               report["iterations"].get<std::size_t>(), grouped(report["fitted_samples"]));
  const Json& changes = report["changes"];
  Chart chart{"Changes in each iteration", "Iteration", {}, {{"Changes", kInk, {}}}};
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    rows.push_back({std::to_string(i + 1), grouped(changes[i])});
    // In the first, every sample gets its class, which would dwarf the rest.
    if (i == 0) continue;
    chart.positions.push_back(std::to_string(i + 1));
    chart.lines.front().values.push_back(changes[i]);
  }
  if (!rows.empty()) {
    html +=
        rows.size() > kMostListedIterations ? draw(chart) : table({"Iteration", "Changes"}, rows);
  }
  return html;
}

Html candidate_charts(const Json& report) {
  if (!report.contains("candidates") || report["candidates"].empty()) return {};
  Html charts;
  for (const auto& [key, title] : {std::pair("silhouette", "Silhouette: higher is better"),
                                   {"calinski_harabasz", "Calinski-Harabasz: higher is better"},
                                   {"davies_bouldin", "Davies-Bouldin: lower is better"},
                                   {"squared_error", "Squared error: look for its elbow"}}) {
    Chart chart{title, "k", {}, {{title, kInk, {}}}};
    for (const Json& candidate : report["candidates"]) {
      if (candidate["k"] == report["k"]) chart.marked = chart.positions.size();
      chart.positions.push_back(candidate["k"].dump());
      chart.lines.front().values.push_back(candidate[key]);
    }
    charts += draw(chart);
  }
  return Html::of(
      "<p>k = {} was chosen. The elbow is at {}.</p>\n<div class=\"row pairs\">{}</div>\n",
      report["k"].dump(), report["elbow"].dump(), charts);
}

Html accuracy_table(const Json& report) {
  if (!report.contains("accuracy")) return {};
  const Json& accuracy = report["accuracy"];
  Html facts = fact("Overall accuracy", percent(accuracy["overall_accuracy"]));
  for (const auto& [key, name] : {std::pair("kappa", "Kappa"),
                                  {"adjusted_rand_index", "Adjusted Rand index"},
                                  {"mutual_information", "Mutual information, nats"},
                                  {"normalized_mutual_information", "Normalised"}}) {
    facts += fact(name, score(accuracy[key]));
  }
  return Html::of(
      "<dl>{}</dl>\n<p>Against {} {} of {}.{}</p>\n{}", facts, grouped(accuracy["samples"]),
      accuracy["sample_kind"].get<std::string>(), accuracy["reference"].get<std::string>(),
      accuracy["matched_on_same_samples"] ? " The same ones decided which reference class each "
                                            "class stands for, which flatters the "
                                            "accuracy and kappa."
                                          : "",
      confusion_table(accuracy));
}

}  // namespace geocluster
