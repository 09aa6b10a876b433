#include <exception>
#include <geocluster/geocluster.hpp>
#include <iostream>
#include <vector>

int main() try {
  // Red and near-infrared, of three pixels of water and two of forest.
  const std::vector<float> pixels{3, 1, 4, 2, 5, 3, 4, 40, 6, 50};

  const geocluster::Clustering found =
      geocluster::cluster({.values = pixels, .bands = 2}, {{"k", "2"}});

  for (const auto& [id, count, center] : found.clusters) {
    std::cout << id << ": " << count << " samples around " << center[0] << ", " << center[1]
              << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
