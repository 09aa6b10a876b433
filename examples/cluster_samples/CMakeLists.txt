cmake_minimum_required(VERSION 4.4)
project(cluster_samples LANGUAGES CXX)

find_package(geocluster 0.1 REQUIRED)

add_executable(from_host from_host.cpp)
target_link_libraries(from_host PRIVATE geocluster::geocluster)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(from_gpu from_gpu.cpp)
  target_link_libraries(from_gpu PRIVATE geocluster::geocluster CUDA::cudart_static)
endif()
