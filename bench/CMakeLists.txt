foreach(name IN ITEMS decode isodata library lloyd mafia ogr pairwise)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE geocluster::tests)
  target_precompile_headers(${name}_bench REUSE_FROM geocluster_tests)
endforeach()
target_link_libraries(library_bench PRIVATE geocluster::library)
target_compile_definitions(library_bench PRIVATE
  GEOCLUSTER_WITH_CUDA=$<BOOL:${GEOCLUSTER_WITH_CUDA}>)
