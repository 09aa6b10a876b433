#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>

#include "geocluster/plugin/accuracy/reference.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"
#include "geocluster/plugin/jobs/job_outcome.hpp"
#include "geocluster/plugin/jobs/map_step_options.hpp"
#include "geocluster/plugin/regions/recode_table.hpp"
#include "geocluster/plugin/regions/region_fields.hpp"

namespace geocluster {

/// The image that a map is of, on its grid.
struct Imagery {
  const SampleSource& samples;
  const RasterLayout& layout;
  std::size_t cache_bytes = 0;
  std::vector<double> factors;  ///< By which each band's input values count in a distance.
};

/// Takes a map on to what is handed in: a cleaned map, polygons, scores and a report's pictures.
class MapSteps {
 public:
  /// Reads the tables and opens the reference, so that a fault shows before any work. The
  /// references must outlive it.
  MapSteps(const CommandOptions& command, const MapStepOptions& options, const MapGrid& grid,
           const std::vector<std::string>& open_options, JobOutcome& outcome);

  /// Adds those that it reads.
  std::set<std::filesystem::path> with_files(std::set<std::filesystem::path> files) const;
  bool has_work() const;
  bool wants_image() const;
  /// Beside that of reading the image, which has so many `bands`, and the map.
  MemoryNeed need(std::size_t bands, std::size_t value_bytes) const;

  /// Every step that is wanted. If there is a target, the map is first cleaned into that.
  /// `imagery` may be null.
  void run(ClassMap map, const std::optional<RasterTarget>& cleaned, const Imagery* imagery,
           const JobOutputs& outputs, const Progress& progress);

  /// Each of these does nothing unless it is wanted.
  void polygonize(const RegionSource& source, const JobOutputs& outputs, const Progress& progress);
  /// The accuracy and the pictures. The map's classes have been counted.
  void examine(const ClassMap& map, const Image& pixels, const Image* image,
               const JobOutputs& outputs, const Progress& progress);

  /// Makes `report` tell of the map as it was written.
  Json add_findings(Json report) const;

 private:
  ClassMap clean(const ClassMap& map, const RasterTarget& target, const Imagery* imagery,
                 const Progress& progress);
  void assess(const ClassMap& map, const Image& pixels, const JobOutputs& outputs,
              const Progress& progress);

  const CommandOptions& command_;
  const MapStepOptions& options_;
  Size size_;
  JobOutcome& outcome_;
  RecodeTable recode_;  ///< Empty once it has been applied.
  std::optional<VectorFormat> polygon_format_;
  std::unique_ptr<Reference> reference_;
  std::optional<MapLegend> legend_;
  Json findings_ = Json::object();
};

}  // namespace geocluster
