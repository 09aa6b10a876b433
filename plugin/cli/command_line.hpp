#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/plugin/jobs/job_outcome.hpp"

namespace geocluster::cli {

struct Command {
  std::function<JobOutcome(const Progress&)> run;
  bool quiet = false;
};

/// Empty if the request was for help or the like, and has been answered on standard output.
/// `arguments` leave out the program. Throws UsageError.
std::optional<Command> parse_command_line(const std::vector<std::string>& arguments);

}  // namespace geocluster::cli
