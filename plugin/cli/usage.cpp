#include "geocluster/plugin/cli/usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

namespace geocluster::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kSubjectNames{
    "",          "raster",   "vector", "layer",           "file", "new_raster", "new_vector",
    "new_table", "new_file", "field",  "reference_field", "crs",  "extent"};
static_assert(kSubjectNames.size() == std::to_underlying(Subject::kExtent) + 1);

Json to_json(const Option& option, const std::string& category) {
  constexpr std::array kTypeNames{"boolean", "integer", "real", "string"};
  const OptionValue& value = option.value;
  const std::string type = kTypeNames.at(static_cast<std::size_t>(value.type));
  Json json{{"name", option.name},
            {"aliases", option.aliases},
            {"type", value.repeatable ? type + "_list" : type},
            {"description", option.help},
            {"category", category},
            {"label", option.label},
            {"prominence", name_of(option.prominence, std::array{"advanced", "main", "required"})}};
  if (value.subject != Subject::kNothing) json["subject"] = name_of(value.subject, kSubjectNames);
  if (!option.modes.empty()) json["modes"] = option.modes;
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

Json to_json(const Subcommand& command) {
  Json json{{"name", command.name},
            {"title", command.title},
            {"description", command.summary},
            {"modes", Json::array()}};
  for (const auto& [name, title, summary] : command.modes) {
    json["modes"].push_back({{"name", name}, {"title", title}, {"description", summary}});
  }
  for (const Option& file : command.files) json["files"].push_back(to_json(file, "Files"));
  for (const auto& [title, options] : command.groups) {
    for (const Option& option : options) json["input_arguments"].push_back(to_json(option, title));
  }
  return json;
}

std::string wrapped(std::string text, std::size_t width) {
  for (std::size_t line = 0; text.size() - line > width;) {
    line = text.rfind(' ', line + width);
    text[line++] = '\n';
  }
  return text;
}

}  // namespace

std::string help_text(const Option& option, std::size_t width) {
  const OptionValue& value = option.value;
  std::string text = option.help;
  if (!value.choices.empty()) text += fmt::format(" One of: {}.", fmt::join(value.choices, ", "));
  if (!value.default_text.empty()) text += fmt::format(" Default: {}.", value.default_text);
  if (!option.aliases.empty()) text += fmt::format(" Also {}.", fmt::join(option.aliases, ", "));
  return wrapped(std::move(text), width);
}

std::string files_help(const Subcommand& command, std::size_t width) {
  std::vector<std::string> lines;
  for (const Option& file : command.files) {
    lines.push_back(wrapped(file.placeholder + ": " + file.help, width));
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string json_usage(const Subcommand& command) { return to_json(command).dump(2); }

std::string json_usage(const std::vector<Subcommand>& commands) {
  Json json{
      {"name", "geocluster"}, {"version", GEOCLUSTER_VERSION}, {"description", kProgramSummary}};
  for (const Subcommand& command : commands) json["sub_algorithms"].push_back(to_json(command));
  return json.dump(2);
}

}  // namespace geocluster::cli
