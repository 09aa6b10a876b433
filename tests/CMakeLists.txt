find_package(GTest CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
include(GoogleTest)

geocluster_add_part(tests STATIC
  support/back_ends.cpp
  support/fitting.cpp
  support/layers.cpp
  support/maps.cpp
  support/naive_mafia.cpp
  support/pairs.cpp
  support/planted.cpp
  support/program.cpp
  support/rasters.cpp
  support/reference.cpp
  support/table.cpp)
target_link_libraries(geocluster_tests PUBLIC geocluster::plugin GTest::gmock hwy::hwy)
set(test_headers fmt/format.h gmock/gmock.h nlohmann/json.hpp ogrsf_frmts.h)
geocluster_precompile(geocluster_tests ${test_headers})

add_executable(run_tests
  core/affinity_test.cpp
  core/choose_k_test.cpp
  core/conformance_test.cpp
  core/exact_sum_test.cpp
  core/isodata_test.cpp
  core/kmeans_test.cpp
  core/labeling_test.cpp
  core/mafia_test.cpp
  core/medoids_test.cpp
  core/option_test.cpp
  core/packed_runs_test.cpp
  core/points_test.cpp
  core/ranges_test.cpp
  core/reservoir_test.cpp
  core/scaling_test.cpp
  cuda/cuda_test.cpp
  gdal_driver/driver_test.cpp
  library/cluster_test.cpp
  plugin/assess_test.cpp
  plugin/awkward_files_test.cpp
  plugin/centers_csv_test.cpp
  plugin/command_line_test.cpp
  plugin/csv_test.cpp
  plugin/failure_test.cpp
  plugin/features_test.cpp
  plugin/input_test.cpp
  plugin/layer_output_test.cpp
  plugin/mafia_test.cpp
  plugin/methods_test.cpp
  plugin/model_test.cpp
  plugin/output_test.cpp
  plugin/pairwise_raster_test.cpp
  plugin/polygonize_test.cpp
  plugin/product_test.cpp
  plugin/promise_test.cpp
  plugin/published_results_test.cpp
  plugin/real_scenes_test.cpp
  plugin/refine_test.cpp
  plugin/report_page_test.cpp
  plugin/resources_test.cpp
  plugin/segment_test.cpp
  plugin/stack_test.cpp
  plugin/staged_output_test.cpp)
target_link_libraries(run_tests PRIVATE geocluster::tests geocluster::library GTest::gtest_main)
set_property(SOURCE library/cluster_test.cpp
  PROPERTY COMPILE_DEFINITIONS GEOCLUSTER_WITH_CUDA=$<BOOL:${GEOCLUSTER_WITH_CUDA}>)
# Optimising the tests' own code further would take longer than it saves.
target_compile_options(run_tests PRIVATE $<$<CONFIG:Release>:-O1>)
geocluster_precompile(run_tests ${test_headers})
geocluster_unify(run_tests)
# The tests run these. Only their linking waits for them, so that linting need not build them.
set_property(TARGET run_tests APPEND PROPERTY LINK_DEPENDS
  $<TARGET_FILE:geocluster> $<TARGET_FILE:gdal_GEOCLUSTER>)

gtest_discover_tests(run_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" NO_PRETTY_VALUES)

add_test(NAME Usage.CommittedCopiesAreCurrent
  COMMAND Python3::Interpreter -B scripts/render_usage.py --check $<TARGET_FILE:geocluster>
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

# The QGIS plugin and what is installed are tested through the programs that host them.
function(add_pytest name folder modules)
  add_test(NAME ${name}
    COMMAND tests/run_pytest.sh ${modules} tests/${folder} "--build=${PROJECT_BINARY_DIR}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  # Being the longest, they start first.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 COST 100)
endfunction()
add_pytest(Qgis qgis pytest,qgis.core)
add_pytest(Packaging packaging pytest)
