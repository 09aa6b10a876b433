#include "geocluster/plugin/cli/commands.hpp"

#include <utility>

#include "geocluster/plugin/cli/file_arguments.hpp"
#include "geocluster/plugin/jobs/classify.hpp"
#include "geocluster/plugin/jobs/cluster_features.hpp"
#include "geocluster/plugin/jobs/map_commands.hpp"
#include "geocluster/plugin/jobs/segment.hpp"

namespace geocluster::cli {
namespace {

Option file(const char* name, Subject subject, const char* label, const char* help) {
  return {.name = lower_case(name),
          .placeholder = name,
          .label = label,
          .help = help,
          .value = {.subject = subject},
          .prominence = Prominence::kRequired};
}

Option stack() {
  Option inputs = file("INPUT", Subject::kRaster, "Image",
                       "Rasters, folders of band files, and Sentinel-2 or Landsat products, which "
                       "are stacked as bands.");
  inputs.placeholder += "...";
  inputs.value.repeatable = true;
  return inputs;
}

Option map(const char* name) {
  return file(name, Subject::kRaster, "Map", "A raster of whole numbers, such as classes.");
}

Option new_raster(const char* label) {
  return file("OUTPUT", Subject::kNewRaster, label, "The raster to write, such as a .tif.");
}

Option new_vector(const char* label) {
  return file("OUTPUT", Subject::kNewVector, label,
              "The vector file to write, such as a .gpkg or .shp.");
}

std::vector<Mode> with_clustering(std::vector<Mode> own = {}) {
  own.insert(
      own.end(),
      {{"kmeans", "k-means",
        "Finds k classes of similar values. It is the fastest method, and the one to try first."},
       {"isodata", "ISODATA",
        "Like k-means, but it splits wide classes, merges close ones and deletes small ones."},
       {"kmedoids", "k-medoids (PAM)",
        "Takes k samples as the centres. It withstands outliers, and works with any distance."},
       {"affinity", "affinity propagation",
        "Takes samples as the centres, and finds the number of classes itself."},
       {"mafia", "MAFIA",
        "Finds dense classes in a few bands or fields, and states each as a rule."},
       {kSavedModel, "a saved model",
        "Fits nothing, so that each class means what it did where the model was fitted."}});
  return own;
}

template <typename Options, typename JobReport>
Subcommand running(JobReport (*job)(const Options&, const Progress&), Subcommand command) {
  const auto options = std::make_shared<Options>();
  command.options = options;
  command.groups = declare_options(*options);
  command.take_files = [options](auto files) { take_files(std::move(files), *options); };
  command.run = [options, job](const Progress& progress) {
    JobReport report = job(*options, progress);
    return JobOutcome{std::move(report.notes), std::move(report.summary)};
  };
  return command;
}

}  // namespace

std::vector<Subcommand> subcommands(bool& quiet) {
  std::vector<Subcommand> all{
      running(classify, {.name = "classify",
                         .title = "Classify a raster",
                         .summary = "Cluster the pixels of rasters, and write a class map.",
                         .files = {stack(), new_raster("Classes")},
                         .modes = with_clustering()}),
      running(segment, {.name = "segment",
                        .title = "Segment a raster",
                        .summary = "Divide rasters into uniform regions, and write their ids.",
                        .files = {stack(), new_raster("Segments")},
                        .modes = with_clustering({{kOnlySegments, "", ""}})}),
      running(cluster_features,
              {.name = "features",
               .title = "Cluster features",
               .summary = "Cluster the features of a vector layer or table, and write them with "
                          "their clusters.",
               .files = {file("INPUT", Subject::kVector, "Features", "Any vector file, or a CSV."),
                         new_vector("Clustered")},
               .modes = with_clustering()}),
      running(refine, {.name = "refine",
                       .title = "Clean a map (recode, majority filter, sieve)",
                       .summary = "Recode a class map, and clear it of speckle.",
                       .files = {map("INPUT"), new_raster("Cleaned")}}),
      running(polygonize, {.name = "polygonize",
                           .title = "Polygonize a map",
                           .summary = "Write the regions of a class or segment map as polygons.",
                           .files = {map("INPUT"), new_vector("Polygons")}}),
      running(assess, {.name = "assess",
                       .title = "Assess a map's accuracy",
                       .summary = "Score a class map against a reference.",
                       .files = {map("MAP"),
                                 file("REFERENCE", Subject::kLayer, "Reference",
                                      "A raster, polygons or points with the true classes.")}})};
  for (Subcommand& command : all) {
    command.groups.push_back({"Messages",
                              {{.name = "quiet",
                                .aliases = {"-q"},
                                .label = "Quiet",
                                .help = "Show no progress and no notes.",
                                .value = bind::flag(quiet)}}});
  }
  return all;
}

}  // namespace geocluster::cli
