#pragma once

#include <vector>

#include "geocluster/core/center_table.hpp"
#include "geocluster/core/centers.hpp"
#include "geocluster/core/sample_space.hpp"

namespace geocluster {

/// Builds a CenterTable in host memory, and owns its arrays.
class PreparedCenters {
 public:
  PreparedCenters(const SampleSpace& space, Centers centers, std::size_t group_size);
  PreparedCenters(const PreparedCenters&) = delete;
  PreparedCenters& operator=(const PreparedCenters&) = delete;

  const CenterTable& table() const { return table_; }
  const std::vector<BandTerms>& terms() const { return terms_; }
  const std::vector<float>& screen() const { return screen_; }

 private:
  Centers centers_;
  std::vector<BandTerms> terms_;
  std::vector<float> screen_;
  CenterTable table_{};
};

}  // namespace geocluster
