geocluster_add_part(gdal_driver STATIC
  classification.cpp
  fits.cpp
  map_band.cpp
  map_dataset.cpp
  open_options.cpp
  reporting.cpp
  request.cpp
  sampling.cpp)
target_link_libraries(geocluster_gdal_driver PUBLIC geocluster::plugin)

add_executable(write_open_options write_open_options.cpp)
add_custom_command(OUTPUT open_option_list.cpp COMMAND write_open_options > open_option_list.cpp
  DEPENDS write_open_options)

add_library(geocluster_engine MODULE engine.cpp)
add_library(gdal_GEOCLUSTER MODULE register.cpp open_option_list.cpp)
add_dependencies(gdal_GEOCLUSTER geocluster_engine)
target_compile_definitions(gdal_GEOCLUSTER PRIVATE
  GEOCLUSTER_ENGINE="$<TARGET_FILE_NAME:geocluster_engine>")

foreach(target IN ITEMS write_open_options geocluster_engine gdal_GEOCLUSTER)
  target_link_libraries(${target} PRIVATE geocluster::gdal_driver)
  geocluster_seal(${target})
endforeach()
foreach(target IN ITEMS geocluster_gdal_driver write_open_options geocluster_engine gdal_GEOCLUSTER)
  target_precompile_headers(${target} REUSE_FROM geocluster_plugin)
endforeach()
set_target_properties(geocluster_engine gdal_GEOCLUSTER PROPERTIES
  PREFIX ""
  DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/gdalplugins")
