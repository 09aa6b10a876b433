# Compiler settings for every target of the project.
add_library(geocluster_settings INTERFACE)
target_compile_features(geocluster_settings INTERFACE cxx_std_23)
# Fused multiply-add stays explicit: left to the compiler, results would differ between machines.
target_compile_options(geocluster_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fopenmp-simd;-Wall;-Wextra;-Wshadow;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>"
  # The parts also go into the driver and the library. Programs get it too, to share their headers.
  $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-fPIC
  # nvcc warns of every lambda with a template parameter that no argument uses.
  "$<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=445>")

# With GEOCLUSTER_LINT, the sources of each folder form one unit, since clang-tidy spends most of its
# time on what they all include. Its analyzer reads included sources only under this name.
function(geocluster_unify target)
  if(NOT GEOCLUSTER_LINT)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  # Highway includes each of these again for every instruction set.
  list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP UnifiedSource_${folder})
  endforeach()
endfunction()

# Makes the current folder the library geocluster::<name>, of that type. Its headers are included as
# "geocluster/<name>/...", and only by targets that link it, which keeps the layers apart.
function(geocluster_add_part name type)
  set(include_root "${CMAKE_CURRENT_BINARY_DIR}/include")
  file(MAKE_DIRECTORY "${include_root}/geocluster")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/geocluster/${name}" SYMBOLIC)

  add_library(geocluster_${name} ${type} ${ARGN})
  add_library(geocluster::${name} ALIAS geocluster_${name})
  set(scope PRIVATE)
  if(type STREQUAL "STATIC")
    set(scope PUBLIC)
  endif()
  target_include_directories(geocluster_${name} ${scope} "${include_root}")
  target_link_libraries(geocluster_${name} ${scope} geocluster_settings)
  set_target_properties(geocluster_${name} PROPERTIES DEFINE_SYMBOL "")
  geocluster_unify(geocluster_${name})
endfunction()

# For what is installed. It exports nothing of the static libraries in it, and loads only the shared
# ones that it calls.
function(geocluster_seal target)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL,--as-needed,--gc-sections
    $<$<BOOL:${GEOCLUSTER_STATIC_LIBSTDCXX}>:-static-libstdc++>
    # The C++ library brings 10 MB of it.
    $<$<AND:$<BOOL:${GEOCLUSTER_STATIC_LIBSTDCXX}>,$<CONFIG:Release>>:LINKER:--strip-debug>)
endfunction()

# Precompiles the usual standard headers, and the named ones of other libraries. Parsing them would
# otherwise take most of the time of a build and of clang-tidy.
function(geocluster_precompile target)
  set(headers algorithm chrono cmath filesystem functional future map memory mutex numeric optional
    ranges set span string vector tbb/enumerable_thread_specific.h tbb/parallel_for.h ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
