#include "geocluster/plugin/vector/hulls.hpp"

#include <algorithm>
#include <cmath>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

class Vertices final : public OGRDefaultConstGeometryVisitor {
 public:
  static std::vector<Point> of(const OGRGeometry& geometry) {
    Vertices vertices;
    geometry.accept(&vertices);
    return std::move(vertices.points_);
  }

  using OGRDefaultConstGeometryVisitor::visit;
  void visit(const OGRPoint* point) override {
    if (point->IsEmpty() == FALSE) points_.push_back({point->getX(), point->getY()});
  }

 private:
  std::vector<Point> points_;
};

Geometry checked(OGRGeometry* result) {
  if (result == nullptr) throw Error(std::string("cannot make a hull: ") + CPLGetLastErrorMsg());
  return Geometry(result);
}

/// The part of `shape` within a `turn` east of `west`, and the rest moved there.
Geometry wrapped(const OGRGeometry& shape, double west, double turn) {
  auto parts = std::make_unique<OGRMultiPolygon>();
  for (const double shift : {-turn, 0.0, turn}) {
    const OGRPolygon frame =
        rectangle({{west + shift, -turn / 4}, {west + shift + turn, turn / 4}});
    const Geometry part = checked(shape.Intersection(&frame));
    if (wkbFlatten(part->getGeometryType()) != wkbPolygon || part->IsEmpty() != FALSE) continue;
    for (auto& point : *part->toPolygon()->getExteriorRing()) point.setX(point.getX() - shift);
    parts->addGeometry(part.get());
  }
  return parts;
}

}  // namespace

void Hull::add(const OGRGeometry& geometry) {
  const Geometry straight(geometry.hasCurveGeometry() != FALSE ? geometry.getLinearGeometry()
                                                               : nullptr);
  for (const Point point : Vertices::of(straight ? *straight : geometry)) add(point);
  // Only the corners need be kept.
  constexpr std::size_t kSpare = 4096;
  if (corners_.size() < 2 * corners_of_hull_ + kSpare) return;
  corners_ = Vertices::of(*hull());
  corners_of_hull_ = corners_.size();
}

void Hull::add(Point point) {
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) return;
  if (turn_ > 0) {
    starts_at_zero_ = starts_at_zero_ || point.x > turn_ / 2;
    point.x -= turn_ * std::round((point.x - meridian_) / turn_);
  }
  corners_.push_back(point);
}

Geometry Hull::hull() const {
  OGRLineString line;
  for (const Point point : corners_) line.addPoint(point.x, point.y);
  line.addPoint(corners_.front().x, corners_.front().y);
  return checked(line.ConvexHull());
}

Geometry Hull::shape() const {
  if (corners_.empty()) return nullptr;
  Geometry shape = hull();
  if (wkbFlatten(shape->getGeometryType()) != wkbPolygon) {
    const Point corner = corners_.front();
    shape =
        checked(shape->Buffer(1e-8 * std::max({std::abs(corner.x), std::abs(corner.y), 1.0}), 1));
  }
  if (turn_ > 0) return wrapped(*shape, starts_at_zero_ ? 0 : -turn_ / 2, turn_);
  return Geometry(OGRGeometryFactory::forceToMultiPolygon(shape.release()));
}

}  // namespace geocluster
