cmake_minimum_required(VERSION 4.4)
project(geocluster VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Unsupervised classification of satellite imagery and vector features")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR
    "geocluster needs GCC 16 or newer, and found ${CMAKE_CXX_COMPILER_VERSION}; name one with CXX")
endif()

set(GEOCLUSTER_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO, ON or OFF")
set_property(CACHE GEOCLUSTER_CUDA PROPERTY STRINGS AUTO ON OFF)
option(GEOCLUSTER_TESTS "Build the tests and benchmarks" ON)
# GDAL's programs and QGIS may have loaded an older one before the driver.
option(GEOCLUSTER_STATIC_LIBSTDCXX "Link the compiler's C++ library into what is installed" ON)
option(GEOCLUSTER_LINT "Arrange the sources for scripts/lint.sh" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
include(cmake/cuda.cmake)
include(cmake/parts.cmake)

add_subdirectory(core)
add_subdirectory(cuda)
add_subdirectory(plugin)
add_subdirectory(gdal_driver)
add_subdirectory(library)
add_subdirectory(packaging)

if(GEOCLUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
