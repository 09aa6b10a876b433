include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS geocluster)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/geocluster")
install(TARGETS geocluster_library EXPORT geocluster FILE_SET HEADERS)
install(EXPORT geocluster NAMESPACE geocluster:: FILE geocluster-config.cmake
  DESTINATION "${package_folder}")
write_basic_package_version_file(geocluster-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/geocluster-config-version.cmake"
  DESTINATION "${package_folder}")

# GDAL looks for drivers beside its own library. Under GDAL's prefix, this is that same folder.
get_target_property(gdal_library GDAL::GDAL LOCATION)
cmake_path(REPLACE_FILENAME gdal_library gdalplugins OUTPUT_VARIABLE gdal_plugins)
string(REGEX REPLACE "^.*/(lib(64)?/)" "\\1" usual_plugins "${gdal_plugins}")
set(GEOCLUSTER_INSTALL_DRIVERDIR "${usual_plugins}" CACHE STRING
  "Where the GDAL driver is installed, under the prefix unless it is absolute")
install(TARGETS gdal_GEOCLUSTER geocluster_engine DESTINATION "${GEOCLUSTER_INSTALL_DRIVERDIR}")
configure_file(link_driver.cmake.in link_driver.cmake @ONLY)
install(SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/link_driver.cmake")

install(DIRECTORY ../qgis/geocluster DESTINATION "${CMAKE_INSTALL_DATADIR}/qgis/python/plugins"
  PATTERN __pycache__ EXCLUDE)

file(GLOB renderers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scripts/renderers/*.py")
set(render Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/render_usage.py"
  $<TARGET_FILE:geocluster> --as)
add_custom_command(OUTPUT geocluster.1.gz geocluster.bash
  COMMAND ${render} man geocluster.1
  COMMAND gzip --best --force --no-name geocluster.1
  COMMAND ${render} bash geocluster.bash
  DEPENDS geocluster ${renderers})
add_custom_target(geocluster_usage ALL DEPENDS geocluster.1.gz geocluster.bash)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/geocluster.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/geocluster.bash" RENAME geocluster
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ../docs ../examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The geocluster contributors <maintainers@geocluster.example>")
string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "k-means, ISODATA, k-medoids, affinity propagation and MAFIA, on a CPU or an\n"
  "NVIDIA GPU, as a program, a GDAL driver, a QGIS plugin and a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdal-bin, qgis")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
