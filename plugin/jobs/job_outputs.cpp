#include "geocluster/plugin/jobs/job_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/sidecars.hpp"

namespace geocluster {

namespace fs = std::filesystem;

std::vector<NamedOutput> name_outputs(const JobOptions& options, std::vector<NamedOutput> own) {
  std::vector<NamedOutput> outputs{{"the output", options.output},
                                   {"--report", options.report, {".json"}},
                                   {"--save-model", options.save_model}};
  std::ranges::move(own, std::back_inserter(outputs));
  std::erase_if(outputs, [](const NamedOutput& output) { return output.file.empty(); });

  const auto normal = [](const fs::path& file) { return fs::absolute(file).lexically_normal(); };
  std::map<fs::path, std::string> taken;
  for (const fs::path& file : sidecars_of(options.output)) {
    taken[normal(file)] = "part of the output";
  }
  for (const auto& [option, file, extensions] : outputs) {
    const std::string extension = lower_case(fs::path(file).extension().string());
    if (!extensions.empty() && std::ranges::count(extensions, extension) == 0) {
      throw UsageError(
          fmt::format("{} {}: the name must end in {}", option, file, extensions.front()));
    }
    const auto [other, is_new] = taken.emplace(normal(file), option);
    if (!is_new) throw UsageError(fmt::format("{} {} is also {}", option, file, other->second));
  }
  return outputs;
}

JobOutputs::JobOutputs(const JobOptions& options, const std::vector<NamedOutput>& outputs,
                       const std::set<fs::path>& inputs) {
  std::vector<fs::path> kept(inputs.begin(), inputs.end());
  kept.insert(kept.end(), {options.init_centers, options.model});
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
