#include "geocluster/plugin/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <iostream>

#include "geocluster/core/error.hpp"
#include "geocluster/cuda/cuda_device.hpp"
#include "geocluster/plugin/cli/gdal_arguments.hpp"
#include "geocluster/plugin/cli/usage.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster::cli {
namespace {

constexpr int kHelpColumn = 32;
constexpr int kHelpWidth = 100 - kHelpColumn;

void add_option(CLI::App& command, const Option& option, const std::string& group) {
  const std::string help = help_text(option, kHelpWidth);
  if (option.value.type == OptionValue::Type::kFlag) {
    command.add_flag_callback(option.flag(), [&option] { option.apply(""); }, help)->group(group);
    return;
  }
  const auto apply_each = [&option](const CLI::results_t& values) {
    for (const std::string& value : values) option.apply(value);
    return true;
  };
  // As in GDAL's programs, a later value replaces an earlier one, such as one from --optfile.
  command.add_option(option.flag(), apply_each, help)
      ->type_name(option.placeholder)
      ->group(group)
      ->multi_option_policy(option.value.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                                    : CLI::MultiOptionPolicy::TakeLast);
}

std::string to_shell(const std::vector<std::string>& arguments) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_@%+=:,./-").contains(static_cast<char>(c));
  };
  std::string line = "geocluster";
  for (const std::string& word : arguments) {
    line += ' ' + (!word.empty() && std::ranges::all_of(word, is_plain)
                       ? word
                       : '\'' + CPLString(word).replaceAll('\'', R"('\'')") + '\'');
  }
  return line;
}

void refuse_leftovers(const CLI::App& command) {
  for (const std::string& word : command.remaining()) {
    if (word.starts_with('-') && word != "--") {
      throw UsageError(
          fmt::format("unknown option {}; see geocluster {} --help", word, command.get_name()));
    }
  }
}

CLI::App& add_command(CLI::App& program, const Subcommand& own, std::vector<std::string>& files) {
  CLI::App& command = *program.add_subcommand(own.name, own.summary)->allow_extras();
  command.add_option("FILES", files, files_help(own, kHelpWidth))->type_name("");
  command.add_option("-i,--input", own.options->inputs, "An input.")
      ->type_name("FILE")
      ->allow_extra_args(false);
  if (is_output(own.files.back().value.subject)) {
    command.add_option("-o,--output", own.options->output, "The file to write.")->type_name("FILE");
  }
  for (const OptionGroup& group : own.groups) {
    for (const Option& option : group.options) add_option(command, option, group.title);
  }
  return command;
}

}  // namespace

std::optional<Command> parse_command_line(const std::vector<std::string>& arguments) {
  Command command;
  std::vector<Subcommand> all = subcommands(command.quiet);
  const auto first_word = std::ranges::find_first_of(arguments, all, {}, {}, &Subcommand::name);
  const Subcommand& chosen = first_word == arguments.end()
                                 ? all.front()
                                 : *std::ranges::find(all, *first_word, &Subcommand::name);

  const auto asked = [&](const char* word) { return std::ranges::contains(arguments, word); };
  if (asked("--version")) {
    std::cout << fmt::format("geocluster {} (GDAL {}, {})\n", GEOCLUSTER_VERSION,
                             GDALVersionInfo("RELEASE_NAME"), cuda::build_description());
    return std::nullopt;
  }
  if (asked("--json-usage")) {
    std::cout << (first_word == arguments.end() ? json_usage(all) : json_usage(chosen)) << '\n';
    return std::nullopt;
  }
  std::optional<std::vector<std::string>> words = apply_gdal_conventions(arguments, chosen.groups);
  if (!words) return std::nullopt;

  CLI::App program(kProgramSummary, "geocluster");
  program.footer(
      "--version shows the version. --json-usage describes the options as JSON.\n"
      "GDAL's --config, --optfile, --debug and --formats work too.");
  program.get_formatter()->column_width(kHelpColumn);
  std::vector<std::string> files;
  const CLI::App& parsed = add_command(program, chosen, files);
  for (const Subcommand& other : all) {
    if (&other != &chosen) program.add_subcommand(other.name, other.summary);
  }
  program.require_subcommand(0, 1);

  try {
    std::ranges::reverse(*words);  // CLI11 takes them from the back.
    program.parse(*words);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see geocluster --help", error.what()));
  }
  refuse_leftovers(parsed);
  chosen.take_files(std::move(files));
  chosen.options->command_line = to_shell(arguments);
  command.run = chosen.run;
  return command;
}

}  // namespace geocluster::cli
