# What the build and the tests need, from conda-forge. docs/installing.md has the steps.
name: geocluster
channels:
  - conda-forge
dependencies:
  - gxx=16
  - cmake>=4.4
  - ninja
  - python>=3.11
  - pytest
  - cli11
  - fmt
  - gmock
  - libgdal-core
  # Older builds do not say which GDAL they need.
  - libgdal-jp2openjpeg>=3.12
  - libhwy
  - libopencv>=5
  - nlohmann_json
  - tbb-devel
