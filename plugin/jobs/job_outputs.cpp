#include "geocluster/plugin/jobs/job_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/sidecars.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

struct Named {
  std::string option;
  std::string file;
  std::vector<std::string> extensions;  ///< Empty if any will do.
};

std::vector<Named> named_outputs(const ClassifyOptions& options) {
  std::vector<Named> outputs{{"the output", options.output, {}},
                             {"--report", options.report, {".json"}},
                             {"--save-model", options.save_model, {}},
                             {"--distance", options.distance, {".tif", ".tiff"}},
                             {"--confidence", options.confidence, {".tif", ".tiff"}}};
  std::erase_if(outputs, [](const Named& output) { return output.file.empty(); });
  return outputs;
}

}  // namespace

void require_output_names(const ClassifyOptions& options) {
  const auto normal = [](const fs::path& file) { return fs::absolute(file).lexically_normal(); };
  std::map<fs::path, std::string> taken;
  for (const fs::path& file : sidecars_of(options.output)) {
    taken[normal(file)] = "part of the output";
  }
  for (const auto& [option, file, extensions] : named_outputs(options)) {
    const std::string extension = lower_case(fs::path(file).extension().string());
    if (!extensions.empty() && std::ranges::count(extensions, extension) == 0) {
      throw UsageError(
          fmt::format("{} {}: the name must end in {}", option, file, extensions.front()));
    }
    const auto [other, is_new] = taken.emplace(normal(file), option);
    if (!is_new) throw UsageError(fmt::format("{} {} is also {}", option, file, other->second));
  }
}

JobOutputs::JobOutputs(const ClassifyOptions& options, const std::set<fs::path>& inputs) {
  std::vector<fs::path> kept(inputs.begin(), inputs.end());
  kept.insert(kept.end(), {options.init_centers, options.model});
  for (const Named& output : named_outputs(options)) {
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
