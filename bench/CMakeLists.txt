add_executable(lloyd_bench lloyd_bench.cpp)
target_link_libraries(lloyd_bench PRIVATE geocluster::plugin)

add_executable(isodata_bench isodata_bench.cpp)
target_link_libraries(isodata_bench PRIVATE geocluster::tests)

add_executable(decode_bench decode_bench.cpp)
target_link_libraries(decode_bench PRIVATE geocluster::plugin)

add_executable(pairwise_bench pairwise_bench.cpp)
target_link_libraries(pairwise_bench PRIVATE geocluster::plugin)

add_executable(mafia_bench mafia_bench.cpp)
target_link_libraries(mafia_bench PRIVATE geocluster::tests)

add_executable(ogr_bench ogr_bench.cpp)
target_link_libraries(ogr_bench PRIVATE geocluster::plugin)
