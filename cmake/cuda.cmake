# Sets GEOCLUSTER_WITH_CUDA, and enables the CUDA language if it is true.
set(GEOCLUSTER_WITH_CUDA FALSE)
string(CONCAT no_cuda "no working CUDA Toolkit 12 or newer was found; "
  "if nvcc refuses this GCC, name an older one for it with CUDAHOSTCXX")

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
    message(FATAL_ERROR "GEOCLUSTER_CUDA is ON, but ${no_cuda}")
  endif()
endif()

if(GEOCLUSTER_WITH_CUDA)
  # Later GPUs compile the PTX that comes with the last entry.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPUs to compile for")
  # The newest that nvcc 13.0 takes, so the headers that kernels include keep to it too.
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  # nvcc may use an older GCC, whose C++ library must not be the one that is linked.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
  message(STATUS "geocluster: building with CUDA ${CUDAToolkit_VERSION}")
elseif(GEOCLUSTER_CUDA STREQUAL "OFF")
  message(STATUS "geocluster: CPU-only build, since GEOCLUSTER_CUDA is OFF")
else()
  message(STATUS "geocluster: CPU-only build, since ${no_cuda}")
endif()
