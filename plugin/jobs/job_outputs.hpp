#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "geocluster/plugin/jobs/command_options.hpp"
#include "geocluster/plugin/output/staged_output.hpp"

namespace geocluster {

struct NamedOutput {
  std::string option;
  std::string file;                       ///< Empty if it is not wanted.
  std::vector<std::string> extensions{};  ///< Empty if any will do.
};

/// The outputs that every job has, and then its `own`. Throws UsageError if a name does not suit
/// its format, or is another output's too.
std::vector<NamedOutput> name_outputs(const CommandOptions& options,
                                      const std::vector<std::vector<NamedOutput>>& own);

/// A job's outputs. They appear together or not at all.
class JobOutputs {
 public:
  /// Throws if one may not be written. `inputs` are never replaced.
  JobOutputs(const CommandOptions& options, const std::vector<NamedOutput>& outputs,
             const std::set<std::filesystem::path>& inputs);

  /// By the name that the options give it.
  const StagedOutput& operator[](const std::string& name) const { return outputs_.at(name); }
  void publish();

 private:
  std::map<std::string, StagedOutput> outputs_;
};

}  // namespace geocluster
