# Given a version, GDAL's package would refuse every later minor version.
find_package(GDAL CONFIG REQUIRED)
if(GDAL_VERSION VERSION_LESS 3.6)
  message(FATAL_ERROR "geocluster needs GDAL 3.6 or newer, and found ${GDAL_VERSION}")
endif()
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(TIFF REQUIRED)

geocluster_add_part(plugin
  gdal/dataset.cpp
  gdal/errors.cpp
  gdal/sources.cpp
  gdal/tiling.cpp
  input/alpha.cpp
  input/centers_csv.cpp
  input/fill.cpp
  input/netcdf_size.cpp
  input/raster_layout.cpp
  input/raster_options.cpp
  input/raster_source.cpp
  input/truncation.cpp
  jobs/classify.cpp
  jobs/classify_options.cpp
  jobs/device_choice.cpp
  jobs/labeling.cpp
  jobs/memory_plan.cpp
  jobs/report.cpp
  jobs/survey.cpp
  jobs/usable_memory.cpp
  output/class_areas.cpp
  output/class_raster.cpp
  output/legend.cpp
  output/raster_format.cpp
  output/read_back.cpp
  output/sidecars.cpp
  output/staged_output.cpp
  output/tile_assembler.cpp)
target_link_libraries(geocluster_plugin
  PUBLIC geocluster::core geocluster::cuda GDAL::GDAL fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(geocluster_plugin PUBLIC GEOCLUSTER_VERSION="${PROJECT_VERSION}")

add_executable(geocluster
  cli/command_line.cpp cli/gdal_arguments.cpp cli/main.cpp cli/signals.cpp cli/usage.cpp)
target_link_libraries(geocluster PRIVATE geocluster::plugin CLI11::CLI11 TIFF::TIFF)
install(TARGETS geocluster)
