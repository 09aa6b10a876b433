#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

namespace geocluster {

/// A piece of a page. A string becomes one only by being escaped, so users' text stays text.
class Html {
 public:
  Html() = default;
  /// Implicit, so that text can stand wherever markup can.
  Html(const std::string& text);
  Html(const char* text) : Html(std::string(text)) {}

  /// `pattern` is markup, and must be a literal. Numbers and markup go in as they are, and strings
  /// as text.
  template <std::size_t N, typename... Arguments>
  static Html of(const char (&pattern)[N], const Arguments&... arguments) {
    Html html;
    html.markup_ = fmt::format(fmt::runtime(pattern), safe(arguments)...);
    return html;
  }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  const std::string& markup() const { return markup_; }

 private:
  static std::string safe(const Html& html) { return html.markup_; }
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  static Number safe(Number number) {
    return number;
  }

  std::string markup_;
};

using Cells = std::vector<Html>;

/// The first cell of each row heads it.
Html table(const Cells& header, const std::vector<Cells>& rows);
/// Nothing, if there is no `body`.
Html section(const char* title, const Html& body);
/// For a description list.
Html fact(const char* name, const std::string& value);

/// With its thousands apart.
std::string grouped(std::uint64_t count);
std::string percent(double share);

}  // namespace geocluster
