#pragma once

// What the names of Sentinel-2 and Landsat files and bands tell.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace geocluster {

enum class BandKind : std::uint8_t {
  kOther,
  kSpectral,   ///< Named as a satellite's band, such as B04.
  kQuality,    ///< Scene classes, quality bits and the like.
  kByproduct,  ///< Pictures, angles, aerosols and the like, whose names other data may have too.
};

/// A name such as T29UNU_20221005T115411_B04_10m.jp2, taken apart.
struct BandFile {
  std::string scene;
  std::string band;
  int resolution = 0;  ///< In metres, or 0 if the name does not say.
};

std::optional<BandFile> parse_band_file(const std::string& path);

BandKind kind_of_band(const std::string& name);

/// The same for every spelling of a name, such as B4, b04 and SR_B4.
std::string band_key(const std::string& name);

/// Whether it has the full name that the agencies give the file of a spectral band.
bool is_product_band_file(const std::string& path);

enum class Sensor : std::uint8_t { kUnknown, kSentinel2, kLandsatOli, kLandsatTm };

Sensor sensor_of_file(const std::string& path);

/// What a band measures, by names that hold for every sensor, such as red and nir. Empty if
/// unknown.
std::string role_of_band(const std::string& name, Sensor sensor);

inline constexpr std::array kColorRoles{"red", "green", "blue"};

/// Those that measure the surface, and are classified by default.
std::vector<std::string> usual_bands_of(Sensor sensor);
/// With an unknown sensor, any band is.
bool is_usual_band(const std::string& name, Sensor sensor);

}  // namespace geocluster
