cmake_minimum_required(VERSION 4.4)
project(geocluster VERSION 0.1.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR
    "geocluster needs GCC 16 or newer, and found ${CMAKE_CXX_COMPILER_VERSION}; name one with CXX")
endif()

set(GEOCLUSTER_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO, ON or OFF")
set_property(CACHE GEOCLUSTER_CUDA PROPERTY STRINGS AUTO ON OFF)
option(GEOCLUSTER_TESTS "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/cuda.cmake)
include(cmake/parts.cmake)

add_subdirectory(core)
add_subdirectory(cuda)
add_subdirectory(plugin)

if(GEOCLUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
