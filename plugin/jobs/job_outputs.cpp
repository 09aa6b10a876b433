#include "geocluster/plugin/jobs/job_outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/sidecars.hpp"

namespace geocluster {

namespace fs = std::filesystem;

std::vector<NamedOutput> name_outputs(const CommandOptions& options,
                                      const std::vector<std::vector<NamedOutput>>& own) {
  std::vector<NamedOutput> outputs{{"the output", options.output},
                                   {"--report", options.report, {".json", ".html", ".htm"}}};
  for (const auto& more : own) outputs.insert(outputs.end(), more.begin(), more.end());
  std::erase_if(outputs, [](const NamedOutput& output) { return output.file.empty(); });

  const auto normal = [](const fs::path& file) { return fs::absolute(file).lexically_normal(); };
  std::map<fs::path, std::string> taken;
  if (!options.output.empty()) {
    for (const fs::path& file : sidecars_of(options.output)) {
      taken[normal(file)] = "part of the output";
    }
  }
  for (const auto& [option, file, extensions] : outputs) {
    const std::string extension = lower_case(fs::path(file).extension().string());
    if (!extensions.empty() && !std::ranges::contains(extensions, extension)) {
      throw UsageError(fmt::format("{} {}: the name must end in {}", option, file,
                                   fmt::join(extensions, " or ")));
    }
    const auto [other, is_new] = taken.emplace(normal(file), option);
    if (!is_new) throw UsageError(fmt::format("{} {} is also {}", option, file, other->second));
  }
  return outputs;
}

JobOutputs::JobOutputs(const CommandOptions& options, const std::vector<NamedOutput>& outputs,
                       const std::set<fs::path>& inputs) {
  const std::vector<fs::path> kept(inputs.begin(), inputs.end());
  for (const NamedOutput& output : outputs) {
    outputs_.try_emplace(output.file, output.file, options.overwrite, kept);
  }
}

void JobOutputs::publish() {
  std::vector<StagedOutput*> all;
  all.reserve(outputs_.size());
  for (auto& [name, output] : outputs_) all.push_back(&output);
  StagedOutput::publish(all);
}

}  // namespace geocluster
