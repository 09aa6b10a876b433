// A step of the build. It lets register.cpp list the open options without loading the engine.

#include <iostream>

#include "geocluster/gdal_driver/open_options.hpp"

int main() {
  std::cout
      << "namespace geocluster::driver {\nconst char* built_open_option_list() {\nreturn R\"xml("
      << geocluster::driver::open_option_list() << ")xml\";\n}\n}\n";
}
