# All that the build and the tests need, from conda-forge. docs/installing.md has the steps.
name: geocluster
channels:
  - conda-forge
dependencies:
  - gxx=16
  - cmake>=4.4
  - ninja
  - python>=3.11
  - cli11
  - fmt
  - gmock
  - libgdal-core
  - libgdal-jp2openjpeg
  - libgdal-netcdf
  - libgdal-hdf5
  - libhwy
  - libopencv>=5
  - nlohmann_json
  - tbb-devel
  - gdal
  - pytest
  - rasterio
