#include "geocluster/plugin/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "geocluster/core/error.hpp"
#include "geocluster/cuda/cuda_device.hpp"
#include "geocluster/plugin/cli/file_arguments.hpp"
#include "geocluster/plugin/cli/gdal_arguments.hpp"
#include "geocluster/plugin/cli/usage.hpp"

namespace geocluster::cli {
namespace {

constexpr const char* kClassifySummary = "Cluster the pixels of rasters, and write a class map.";
constexpr int kHelpColumn = 32;

void add_option(CLI::App& command, const Option& option, const std::string& group) {
  const std::string help = help_text(option, 100 - kHelpColumn);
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

void refuse_leftovers(const std::vector<std::string>& leftovers) {
  for (const std::string& word : leftovers) {
    if (word.starts_with('-') && word != "--") {
      throw UsageError(fmt::format("unknown option {}; see geocluster classify --help", word));
    }
  }
}

}  // namespace

std::optional<Command> parse_command_line(const std::vector<std::string>& arguments) {
  Command command;
  std::vector<OptionGroup> groups = declare_options(command.options);
  groups.push_back({"Messages",
                    {{.name = "quiet",
                      .aliases = {"-q"},
                      .help = "Show no progress and no notes.",
                      .value = bind::flag(command.quiet)}}});

  const auto asked = [&](const char* word) { return std::ranges::count(arguments, word) > 0; };
  if (asked("--version")) {
    std::cout << fmt::format("geocluster {} (GDAL {}, {})\n", GEOCLUSTER_VERSION,
                             GDALVersionInfo("RELEASE_NAME"), cuda::build_description());
    return std::nullopt;
  }
  if (asked("--json-usage")) {
    std::cout << json_usage("classify", kClassifySummary, groups) << '\n';
    return std::nullopt;
  }
  std::optional<std::vector<std::string>> words = apply_gdal_conventions(arguments, groups);
  if (!words) return std::nullopt;

  CLI::App program("Unsupervised classification of satellite imagery.", "geocluster");
  program.footer(
      "--version shows the version. --json-usage describes the options as JSON.\n"
      "GDAL's --config, --optfile, --debug and --formats work too.");
  program.get_formatter()->column_width(kHelpColumn);
  CLI::App& classify = *program.add_subcommand("classify", kClassifySummary)->allow_extras();
  std::vector<std::string> files;
  classify
      .add_option("FILES", files,
                  "INPUT... OUTPUT. The inputs are stacked as bands: rasters, folders\n"
                  "of band files, and Sentinel-2 or Landsat products.")
      ->type_name("");
  classify.add_option("-i,--input", command.options.inputs, "An input.")
      ->type_name("FILE")
      ->allow_extra_args(false);
  classify.add_option("-o,--output", command.options.output, "The class map to write.")
      ->type_name("FILE");
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) add_option(classify, option, group.title);
  }

  try {
    std::ranges::reverse(*words);  // CLI11 takes them from the back.
    program.parse(*words);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see geocluster --help", error.what()));
  }
  refuse_leftovers(classify.remaining());
  take_files(std::move(files), command.options);
  return command;
}

}  // namespace geocluster::cli
