#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/command_options.hpp"
#include "geocluster/plugin/jobs/job_outcome.hpp"

namespace geocluster::cli {

inline constexpr const char* kProgramSummary =
    "Unsupervised classification of satellite imagery and vector features.";

/// One way to run a command. Option::modes holds the names.
struct Mode {
  std::string name;
  std::string title;
  std::string summary;
};

/// A command, with options of its own.
struct Subcommand {
  std::string name;
  std::string title;
  std::string summary;
  OptionTable files;  ///< In their order on the command line. They have no setters.
  std::vector<Mode> modes{};

  std::shared_ptr<CommandOptions> options{};
  OptionGroups groups{};
  std::function<void(std::vector<std::string>)> take_files{};
  std::function<JobOutcome(const Progress&)> run{};
};

/// Each binds its --quiet to `quiet`.
std::vector<Subcommand> subcommands(bool& quiet);

}  // namespace geocluster::cli
