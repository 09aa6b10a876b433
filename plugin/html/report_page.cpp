#include "geocluster/plugin/html/report_page.hpp"

#include <algorithm>
#include <filesystem>

#include "geocluster/plugin/html/class_sections.hpp"
#include "geocluster/plugin/html/score_sections.hpp"

namespace geocluster {
namespace {

constexpr const char kPage[] = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>
body {{ font: 15px/1.45 system-ui, sans-serif; color: #1d2329; background: #fff; max-width: 1080px;
  margin: 0 auto; padding: 24px; overflow-wrap: anywhere; }}
h1 {{ font-size: 26px; margin: 0 0 12px; }}
h2 {{ font-size: 19px; margin: 32px 0 10px; border-bottom: 1px solid #d5dae0; }}
dl {{ display: flex; flex-wrap: wrap; gap: 8px 32px; margin: 0 0 16px; }}
dt, figcaption, .aside {{ color: #59636e; font-size: 13px; }}
dd {{ margin: 0; font-size: 18px; }}
.row {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(320px, 1fr)); gap: 16px; }}
.pairs {{ grid-template-columns: repeat(auto-fit, minmax(400px, 1fr)); }}
figure {{ margin: 0; }}
img {{ width: 100%; max-height: 720px; object-fit: contain; object-position: left top;
  image-rendering: pixelated; }}
.wide {{ overflow-x: auto; }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px; }}
th, td {{ padding: 3px 9px; border-bottom: 1px solid #e8ebee; text-align: right; white-space: nowrap; }}
th:first-child {{ text-align: left; font-weight: normal; }}
thead th, thead th:first-child {{ font-weight: 600; }}
.swatch {{ display: inline-block; width: 13px; height: 13px; margin-right: 7px; vertical-align: -2px;
  border: 1px solid #0004; print-color-adjust: exact; }}
mark {{ background: #ffd9a8; padding: 1px 3px; margin: 0 -3px; }}
svg {{ width: 100%; font-size: 12px; fill: #59636e; }}
.grid {{ stroke: #e3e7eb; }}
.mark {{ stroke: #d9480f; stroke-dasharray: 4 3; }}
.line {{ fill: currentColor; stroke: currentColor; stroke-width: 2;
  filter: drop-shadow(0 0 0.6px #000a); }}
.line:hover {{ stroke-width: 5; }}
polyline {{ fill: none; }}
pre {{ background: #f3f5f7; padding: 12px; white-space: pre-wrap; }}
</style>
</head>
<body>
<h1>{0}</h1>
{1}<p class="aside">geocluster {2}</p>
</body>
</html>
)";

std::string title_of(const Json& report) {
  const Json& inputs = report["inputs"];
  const std::filesystem::path first = inputs.front().get<std::string>();
  const std::string name = (first.has_filename() ? first : first.parent_path()).filename();
  return report.contains("method") && inputs.size() > 1
             ? fmt::format("{} and {} more", name, inputs.size() - 1)
             : name;
}

Html facts(const Json& report) {
  Html html;
  if (report.contains("method")) html += fact("Method", report["method"].get<std::string>());
  if (report.contains("classes")) html += fact("Classes", grouped(report["classes"].size()));
  if (report.contains("bands") && !report["bands"].empty()) {
    html += fact("Bands", grouped(report["bands"].size()));
  }
  for (const auto& [key, name] : {std::pair("pixels", "Pixels"),
                                  {"features", "Features"},
                                  {"segments", "Segments"},
                                  {"polygons", "Polygons"}}) {
    if (report.contains(key)) html += fact(name, grouped(report[key]));
  }
  if (report.contains("sieve")) {
    html += fact("Small regions joined", grouped(report["sieve"]["joined"]));
  }
  html += fact("Time", fmt::format("{:.2f} s", report["seconds"]["total"].get<double>()));
  return Html::of("<dl>{}</dl>\n", html);
}

Html pictures(const Json& report) {
  if (!report.contains("pictures")) return {};
  const Json& own = report["pictures"];
  const auto figure = [&](const char* key, const std::string& caption) {
    return Html::of(R"(<figure><figcaption>{0}</figcaption><img alt="{0}" src="{1}"></figure>)",
                    caption, own[key].get<std::string>());
  };
  Html html;
  if (own.contains("image")) {
    const std::vector<std::string> names = band_names(report);
    const auto name = [&](std::size_t channel) { return names.at(own["bands"][channel]); };
    html += figure("image", fmt::format("Image, with bands {}, {} and {} as red, green and blue",
                                        name(0), name(1), name(2)));
  }
  html += figure("map", "Map");
  return Html::of("<div class=\"row\">{}</div>\n", html);
}

Html notes(const Json& report) {
  Html items;
  for (const Json& note : report["notes"]) {
    items += Html::of("<li>{}</li>\n", note.get<std::string>());
  }
  return report["notes"].empty() ? Html() : Html::of("<ul>{}</ul>\n", items);
}

}  // namespace

std::string report_page(const Json& report) {
  Html body = facts(report);
  body += pictures(report);
  body += section("Legend", legend_table(report));
  body += section("Signatures", signature_chart(report));
  body += section("Separability", separability_table(report));
  body += section("Convergence", convergence_chart(report));
  body += section("Number of classes", candidate_charts(report));
  body += section("Accuracy", accuracy_table(report));
  body += section("Notes", notes(report));
  if (const std::string command = report["command"]; !command.empty()) {
    body += section("Command", Html::of("<pre>{}</pre>\n", command));
  }
  return Html::of(kPage, title_of(report), body, report["version"].get<std::string>()).markup();
}

}  // namespace geocluster
