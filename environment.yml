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
  - libgdal-core>=3.13
  - libgdal-jp2openjpeg
  - libhwy
  - libopencv>=5
  - nlohmann_json
  - tbb-devel
