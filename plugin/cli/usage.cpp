#include "geocluster/plugin/cli/usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>

namespace geocluster::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Option& option, const std::string& category) {
  constexpr std::array kTypeNames{"boolean", "integer", "real", "string"};
  const OptionValue& value = option.value;
  const std::string type = kTypeNames.at(static_cast<std::size_t>(value.type));
  Json json{{"name", option.name},
            {"aliases", option.aliases},
            {"type", value.repeatable ? type + "_list" : type},
            {"description", option.help},
            {"category", category}};
  if (!option.placeholder.empty()) json["metavar"] = option.placeholder;
  if (!value.choices.empty()) json["choices"] = value.choices;
  if (value.min) json["min_value"] = *value.min;
  if (value.max) json["max_value"] = *value.max;
  if (!value.default_text.empty()) {
    const bool text = value.type == OptionValue::Type::kText;
    json["default"] = text ? Json(value.default_text) : Json::parse(value.default_text);
  }
  return json;
}

}  // namespace

std::string help_text(const Option& option, std::size_t width) {
  const OptionValue& value = option.value;
  std::string text = option.help;
  if (!value.choices.empty()) text += fmt::format(" One of: {}.", fmt::join(value.choices, ", "));
  if (!value.default_text.empty()) text += fmt::format(" Default: {}.", value.default_text);
  if (!option.aliases.empty()) text += fmt::format(" Also {}.", fmt::join(option.aliases, ", "));

  for (std::size_t line = 0; text.size() - line > width;) {
    line = text.rfind(' ', line + width);
    text[line++] = '\n';
  }
  return text;
}

std::string json_usage(const std::string& command, const std::string& summary,
                       const std::vector<OptionGroup>& groups) {
  Json arguments = Json::array();
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) arguments.push_back(to_json(option, group.title));
  }
  return Json{{"name", command}, {"description", summary}, {"input_arguments", arguments}}.dump(2);
}

}  // namespace geocluster::cli
