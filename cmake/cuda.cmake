# Sets GEOCLUSTER_WITH_CUDA, and enables the CUDA language if it is true.
set(GEOCLUSTER_WITH_CUDA FALSE)

if(NOT GEOCLUSTER_CUDA STREQUAL "OFF")
  # Also looks in /usr/local/cuda, which NVIDIA's packages leave off the PATH.
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND NOT DEFINED CMAKE_CUDA_COMPILER)
    set(ENV{CUDACXX} "${CUDAToolkit_NVCC_EXECUTABLE}")
    include(CheckLanguage)
    check_language(CUDA)
  endif()
  if(CUDAToolkit_FOUND AND CMAKE_CUDA_COMPILER)
    set(GEOCLUSTER_WITH_CUDA TRUE)
  elseif(GEOCLUSTER_CUDA STREQUAL "ON")
    message(FATAL_ERROR "GEOCLUSTER_CUDA is ON, but no working CUDA Toolkit 12 or newer was found")
  endif()
endif()

if(GEOCLUSTER_WITH_CUDA)
  # Later GPUs compile the PTX that comes with the last entry.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPUs to compile for")
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  # CMake 3.25.1, which Debian 12 ships, does not know this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  message(STATUS "geocluster: building with CUDA ${CUDAToolkit_VERSION}")
elseif(GEOCLUSTER_CUDA STREQUAL "OFF")
  message(STATUS "geocluster: CPU-only build, since GEOCLUSTER_CUDA is OFF")
else()
  message(STATUS "geocluster: CPU-only build, since no working CUDA Toolkit 12 or newer was found")
endif()
