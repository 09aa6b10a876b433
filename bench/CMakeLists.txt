add_executable(lloyd_bench lloyd_bench.cpp)
target_link_libraries(lloyd_bench PRIVATE geocluster::plugin)
