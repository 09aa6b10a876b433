#include "geocluster/gdal_driver/fits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace geocluster::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRememberedFits = 64;

std::optional<std::string> key_of(const Request& request, const std::set<fs::path>& files) {
  std::vector<std::string> versions;
  for (const fs::path& file : files) {
    const std::optional<std::string> version = version_of(file);
    if (!version) return std::nullopt;
    versions.push_back(*version);
  }
  if (versions.empty()) return std::nullopt;
  return fmt::format("{} {} {}", request.inputs, request.settings, versions);
}

}  // namespace

std::optional<std::string> version_of(const fs::path& file) {
  VSIStatBufL status{};
  if (file.string().contains("/vsimem/") || VSIStatL(file.c_str(), &status) != 0) {
    return std::nullopt;
  }
  return fmt::format("{} {} {} {}.{}", file.string(), status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

SharedFit fit_once(const Request& request, const std::set<fs::path>& files,
                   const std::function<SharedFit()>& fit) {
  static SharedCache<std::string, SharedFit> fits(kRememberedFits);
  const std::optional<std::string> key = key_of(request, files);
  return key ? fits.get(*key, 1, fit)->get() : fit();
}

}  // namespace geocluster::driver
