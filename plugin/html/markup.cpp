#include "geocluster/plugin/html/markup.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>

#include <memory>

namespace geocluster {

Html::Html(const std::string& text) {
  const std::unique_ptr<char, decltype(&VSIFree)> escaped(
      CPLEscapeString(text.c_str(), -1, CPLES_XML), VSIFree);
  markup_ = escaped.get();
}

Html table(const Cells& header, const std::vector<Cells>& rows) {
  Html head;
  for (const Html& cell : header) head += Html::of("<th>{}</th>", cell);
  Html body;
  for (const Cells& row : rows) {
    Html cells = Html::of("<th>{}</th>", row.front());
    for (std::size_t i = 1; i < row.size(); ++i) cells += Html::of("<td>{}</td>", row[i]);
    body += Html::of("<tr>{}</tr>\n", cells);
  }
  return Html::of(
      "<div class=\"wide\"><table><thead><tr>{}</tr></thead>\n<tbody>{}</tbody></table></div>\n",
      head, body);
}

Html section(const char* title, const Html& body) {
  if (body.markup().empty()) return {};
  return Html::of("<section>\n<h2>{}</h2>\n{}</section>\n", title, body);
}

Html fact(const char* name, const std::string& value) {
  return Html::of("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string grouped(std::uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

}  // namespace geocluster
