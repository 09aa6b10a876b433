#pragma once

#include <cpl_port.h>

#include <cstring>

namespace geocluster::driver {

inline constexpr const char* kName = "GEOCLUSTER";
inline constexpr const char* kPrefix = "GEOCLUSTER:";
inline constexpr const char* kExtension = "geocluster";

inline bool is_connection(const char* name) { return STARTS_WITH_CI(name, kPrefix); }

inline bool is_description(const char* name) {
  const char* dot = std::strrchr(name, '.');
  return dot != nullptr && EQUAL(dot + 1, kExtension);
}

}  // namespace geocluster::driver
