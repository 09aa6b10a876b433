#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "geocluster/plugin/jobs/classify_options.hpp"
#include "geocluster/plugin/output/staged_output.hpp"

namespace geocluster {

/// Throws UsageError if an output's name does not suit its format, or is another output's too.
void require_output_names(const ClassifyOptions& options);

/// Every output that the options name. They appear together or not at all.
class JobOutputs {
 public:
  /// Throws if one may not be written. `inputs` are never replaced, nor the other files that the
  /// options name.
  JobOutputs(const ClassifyOptions& options, const std::set<std::filesystem::path>& inputs);

  /// By the name that the options give it.
  const StagedOutput& operator[](const std::string& name) const { return outputs_.at(name); }
  void publish();

 private:
  std::map<std::string, StagedOutput> outputs_;
};

}  // namespace geocluster
