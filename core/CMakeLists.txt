find_package(hwy 1.0 CONFIG REQUIRED)
find_package(TBB 2021 CONFIG REQUIRED)

geocluster_add_part(core STATIC
  choose_k.cpp
  covariance.cpp
  cpu/assign_kernel.cpp
  cpu/cpu_device.cpp
  cpu/cpu_pair_engine.cpp
  cpu/cpu_range_engine.cpp
  cpu/distance_kernel.cpp
  cpu/linear_kernel.cpp
  cpu/moments_kernel.cpp
  cpu/pair_kernel.cpp
  cpu/range_kernel.cpp
  cpu/statistics_kernel.cpp
  each_k.cpp
  empty_clusters.cpp
  exact_sum.cpp
  features.cpp
  fit.cpp
  fit_options.cpp
  fit_plan.cpp
  host_arena.cpp
  isodata.cpp
  isodata_options.cpp
  labeler.cpp
  likelihood.cpp
  lloyd.cpp
  mafia/choose_grid.cpp
  mafia/clusters.cpp
  mafia/dense_units.cpp
  mafia/hills.cpp
  mafia/histogram.cpp
  mafia/limits.cpp
  mafia/mafia_fit.cpp
  mafia/mafia_options.cpp
  mafia/pilot.cpp
  mafia/range_table.cpp
  mafia/rule.cpp
  mafia/searcher.cpp
  mafia/slices.cpp
  mafia/unit_set.cpp
  mafia/windows.cpp
  model.cpp
  option.cpp
  packed_runs.cpp
  pairwise/affinity.cpp
  pairwise/exemplars.cpp
  pairwise/medoids.cpp
  pairwise/messages.cpp
  pairwise/nearest_medoids.cpp
  pairwise/pairwise_fit.cpp
  pairwise/pairwise_options.cpp
  pairwise/points.cpp
  pairwise/preference.cpp
  pairwise/swap_scorer.cpp
  pairwise/swap_search.cpp
  pairwise/tiled_points.cpp
  prepared_centers.cpp
  progress.cpp
  reservoir.cpp
  sample_space.cpp
  sample_store.cpp
  samples.cpp
  scaling.cpp
  search.cpp
  seeding.cpp
  signatures.cpp
  statistics.cpp
  tally.cpp
  weighing_device.cpp
  weights.cpp)
target_link_libraries(geocluster_core PUBLIC TBB::tbb PRIVATE hwy::hwy)
geocluster_precompile(geocluster_core)

# The kernels hold vectors in arrays, which targets with sizeless vectors do not allow.
target_compile_definitions(geocluster_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
