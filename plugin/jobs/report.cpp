#include "geocluster/plugin/jobs/report.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const FeatureBand& band) {
  return {{"band", band.number},
          {"description", band.description},
          {"scale", band.units.scale},
          {"offset", band.units.offset}};
}

Json to_json(const LegendEntry& entry) {
  const auto [red, green, blue] = entry.color;
  return {{"id", entry.id},
          {"name", entry.name},
          {"color", fmt::format("#{:02x}{:02x}{:02x}", red, green, blue)},
          {"count", entry.count},
          {"area_m2", entry.area ? Json(*entry.area) : Json()},
          {"center", entry.center}};
}

template <typename T>
Json to_json(const std::vector<T>& items) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(to_json(item));
  return array;
}

Json to_json(const Report& report) {
  const LloydResult& last_stage = report.fit.last_stage;
  const StageSeconds& seconds = report.seconds;
  return {{"version", GEOCLUSTER_VERSION},
          {"input", report.input.path},
          {"method", "kmeans"},
          {"device", report.device},
          {"threads", report.threads},
          {"seed", report.plan.seed},
          {"bands", to_json(report.input.bands)},
          {"scale", report.standardized ? "standard" : "none"},
          {"pixels", report.input.size.pixels()},
          {"samples", report.samples},
          {"fitted_samples", report.fit.fitted_samples},
          {"restarts", report.plan.restarts},
          {"iterations", last_stage.changes.size()},
          {"converged", last_stage.converged},
          {"changes", last_stage.changes},
          {"objective", report.objective},
          {"classes", to_json(report.classes)},
          {"notes", report.notes},
          {"seconds",
           {{"read", seconds.read},
            {"fit", seconds.fit},
            {"label", seconds.label},
            {"write", seconds.write},
            {"total", seconds.total}}}};
}

}  // namespace

void write_report(const Report& report, const std::filesystem::path& file,
                  const std::string& name) {
  std::ofstream stream(file);
  // File names and band descriptions need not be UTF-8.
  stream << to_json(report).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  stream.close();
  if (!stream) {
    throw Error(fmt::format("cannot write {}: {}", name, std::generic_category().message(errno)));
  }
}

}  // namespace geocluster
