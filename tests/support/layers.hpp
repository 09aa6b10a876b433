#pragma once

#include <ogrsf_frmts.h>

#include <string>
#include <vector>

#include "geocluster/plugin/gdal/geometry.hpp"
#include "geocluster/tests/support/program.hpp"

namespace geocluster::test {

/// A layer as GDAL reads it.
struct ReadLayer {
  explicit ReadLayer(const std::string& path);

  /// Null values are "null".
  std::vector<std::string> texts(const std::string& field) const;
  /// Null values are -1.
  std::vector<double> numbers(const std::string& field) const;
  std::vector<std::string> shapes() const;
  /// Positions of the features whose `field` is 1.
  std::vector<std::size_t> flagged(const std::string& field) const;

  Dataset dataset;
  std::vector<std::string> fields;
  std::vector<OGRFeatureUniquePtr> features;
};

struct Clustered {
  ReadLayer layer;
  std::vector<double> clusters;
  nlohmann::json report;
  std::string notes;
};

/// Runs ogr2ogr.
void convert(const std::string& from, const std::string& to, const Arguments& options = {});

/// A test of `geocluster features`.
template <typename Base>
class WithFeatures : public Base {
 protected:
  /// Writes a file in the test's folder, and returns its path.
  std::string write(const std::string& name, const std::string& text) const {
    write_file(this->path(name), text);
    return this->path(name);
  }

  /// Throws if it fails.
  Clustered cluster(const std::string& input, const Arguments& options = {},
                    const std::string& output = "out.gpkg") const {
    const auto [report, notes] = this->succeed("features", input, options, output);
    ReadLayer layer(this->path(output));
    std::vector<double> clusters = layer.numbers(report["cluster_field"]);
    return {std::move(layer), std::move(clusters), report, notes};
  }

  void expect_refused(const std::string& input, Arguments options, const std::string& cause,
                      int status = 1, const std::string& output = "out.gpkg") const {
    options.insert(options.begin(), {"features", input, this->path(output)});
    this->expect_failure(options, cause, status);
  }
};

using FeaturesTest = WithFeatures<ProgramTest>;

/// With a header.
std::string to_csv(const std::string& header, const Table& rows);

}  // namespace geocluster::test
