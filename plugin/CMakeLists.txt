# Given a version, GDAL's package would refuse every later minor version.
find_package(GDAL CONFIG REQUIRED GLOBAL)
if(GDAL_VERSION VERSION_LESS 3.6)
  message(FATAL_ERROR "geocluster needs GDAL 3.6 or newer, and found ${GDAL_VERSION}")
endif()
find_package(PROJ CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(TIFF REQUIRED)
# Debian ships OpenCV's CMake package only with all of its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)

geocluster_add_part(plugin STATIC
  accuracy/accuracy_options.cpp
  accuracy/assessment.cpp
  accuracy/cross_table.cpp
  accuracy/reference.cpp
  accuracy/scores.cpp
  accuracy/vector_reference.cpp
  gdal/dataset.cpp
  gdal/errors.cpp
  gdal/geometry.cpp
  gdal/grid.cpp
  gdal/layer_count.cpp
  gdal/pixel_areas.cpp
  gdal/sources.cpp
  gdal/text_file.cpp
  gdal/tiling.cpp
  html/chart.cpp
  html/class_sections.cpp
  html/markup.cpp
  html/pictures.cpp
  html/portrait.cpp
  html/report_page.cpp
  html/score_sections.cpp
  input/alpha.cpp
  input/area_mask.cpp
  input/band_choice.cpp
  input/band_folder.cpp
  input/band_lookup.cpp
  input/band_names.cpp
  input/catalog.cpp
  input/centers_csv.cpp
  input/fill.cpp
  input/grid_options.cpp
  input/image.cpp
  input/input_files.cpp
  input/landsat.cpp
  input/layer.cpp
  input/layer_reader.cpp
  input/map_grid.cpp
  input/netcdf_size.cpp
  input/overlap.cpp
  input/patch.cpp
  input/placement.cpp
  input/raster_layout.cpp
  input/raster_options.cpp
  input/raster_source.cpp
  input/reading_memory.cpp
  input/resample.cpp
  input/screens.cpp
  input/sentinel2.cpp
  input/truncation.cpp
  input/validity.cpp
  input/windows.cpp
  jobs/class_painter.cpp
  jobs/classifier.cpp
  jobs/classify.cpp
  jobs/classify_options.cpp
  jobs/cluster_features.cpp
  jobs/cluster_places.cpp
  jobs/command_options.cpp
  jobs/device_choice.cpp
  jobs/feature_fit.cpp
  jobs/feature_labels.cpp
  jobs/feature_outputs.cpp
  jobs/feature_report.cpp
  jobs/feature_samples.cpp
  jobs/feature_selection.cpp
  jobs/features_options.cpp
  jobs/fit_notes.cpp
  jobs/job_options.cpp
  jobs/job_outputs.cpp
  jobs/job_steps.cpp
  jobs/labeling.cpp
  jobs/map_command_options.cpp
  jobs/map_commands.cpp
  jobs/map_output.cpp
  jobs/map_step_options.cpp
  jobs/map_steps.cpp
  jobs/memory_plan.cpp
  jobs/raster_report.cpp
  jobs/report.cpp
  jobs/segment.cpp
  jobs/segment_options.cpp
  jobs/streaming.cpp
  jobs/survey.cpp
  jobs/training.cpp
  jobs/unit_check.cpp
  jobs/usable_memory.cpp
  jobs/workload.cpp
  model/colors.cpp
  model/json_field.cpp
  model/model_file.cpp
  model/pca.cpp
  model/rules.cpp
  output/attribute_table.cpp
  output/class_areas.cpp
  output/legend.cpp
  output/map_legend.cpp
  output/membership_raster.cpp
  output/raster_format.cpp
  output/read_back.cpp
  output/scratch_file.cpp
  output/sidecars.cpp
  output/staged_output.cpp
  output/tile_assembler.cpp
  output/tiled_raster.cpp
  regions/class_map.cpp
  regions/class_tally.cpp
  regions/cleaning.cpp
  regions/dissolver.cpp
  regions/majority.cpp
  regions/map_pixels.cpp
  regions/map_writer.cpp
  regions/moments.cpp
  regions/outline.cpp
  regions/polygon_options.cpp
  regions/recode_table.cpp
  regions/region_fields.cpp
  regions/region_layers.cpp
  regions/region_sweep.cpp
  regions/runs.cpp
  regions/segment_table.cpp
  regions/sieve.cpp
  regions/simplify.cpp
  regions/strips.cpp
  segments/filters.cpp
  segments/image_survey.cpp
  segments/region_graph.cpp
  segments/segment_means.cpp
  segments/segmenter.cpp
  vector/clean_csv.cpp
  vector/column_kind.cpp
  vector/csv_rows.cpp
  vector/distance_table.cpp
  vector/feature_table.cpp
  vector/field_plan.cpp
  vector/hulls.cpp
  vector/layer_check.cpp
  vector/layer_writer.cpp
  vector/locator.cpp
  vector/shapefile_limits.cpp
  vector/vector_format.cpp
  vector/vector_options.cpp
  vector/vector_source.cpp)
target_link_libraries(geocluster_plugin
  PUBLIC geocluster::core geocluster::cuda GDAL::GDAL fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ${OPENCV_CORE_LIBRARY} ${OPENCV_IMGPROC_LIBRARY} PROJ::proj)
target_include_directories(geocluster_plugin SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_compile_definitions(geocluster_plugin PUBLIC GEOCLUSTER_VERSION="${PROJECT_VERSION}")
geocluster_precompile(geocluster_plugin
  fmt/format.h gdal_priv.h nlohmann/json.hpp ogrsf_frmts.h tbb/parallel_pipeline.h)

add_executable(geocluster
  cli/command_line.cpp
  cli/commands.cpp
  cli/file_arguments.cpp
  cli/gdal_arguments.cpp
  cli/main.cpp
  cli/signals.cpp
  cli/usage.cpp)
target_link_libraries(geocluster PRIVATE geocluster::plugin CLI11::CLI11 TIFF::TIFF)
target_precompile_headers(geocluster REUSE_FROM geocluster_plugin)
geocluster_seal(geocluster)
geocluster_unify(geocluster)
