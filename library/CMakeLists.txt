geocluster_add_part(library SHARED array_source.cpp cluster.cpp)
target_sources(geocluster_library PUBLIC
  FILE_SET HEADERS BASE_DIRS include FILES include/geocluster/geocluster.hpp)
target_compile_features(geocluster_library INTERFACE cxx_std_20)
target_link_libraries(geocluster_library PRIVATE geocluster::plugin)
target_precompile_headers(geocluster_library REUSE_FROM geocluster_plugin)
geocluster_seal(geocluster_library)
set_target_properties(geocluster_library PROPERTIES
  OUTPUT_NAME geocluster
  EXPORT_NAME geocluster
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
