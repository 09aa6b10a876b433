#include "geocluster/plugin/jobs/usable_memory.hpp"

#include <cpl_vsi.h>
#include <malloc.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace geocluster {

void reuse_freed_memory() {
  constexpr int kStripBytes = 16 << 20;
  // NOLINTBEGIN(concurrency-mt-unsafe): it is called before there are threads.
  mallopt(M_TRIM_THRESHOLD, kStripBytes);
  mallopt(M_MMAP_THRESHOLD, kStripBytes / 2);
  // NOLINTEND(concurrency-mt-unsafe)
}

void return_freed_memory() { malloc_trim(0); }

std::size_t usable_memory() {
  // GDAL 3.6 sees neither cgroup v2 nor nested groups.
  const auto physical = static_cast<std::size_t>(CPLGetUsablePhysicalRAM());
  return std::min(physical, control_group_limit().value_or(physical));
}

std::optional<std::size_t> control_group_limit(const std::filesystem::path& root) {
  std::optional<std::size_t> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    if (!controllers.empty() && controllers != "memory") continue;
    const char* limit_file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      std::ifstream file(root / "sys/fs/cgroup" / controllers / group.relative_path() / limit_file);
      if (std::size_t limit = 0; file >> limit) {
        tightest = std::min(limit, tightest.value_or(limit));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return tightest;
}

}  // namespace geocluster
