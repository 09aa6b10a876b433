#include "geocluster/plugin/gdal/geometry.hpp"

#include <ogr_api.h>

#include <cmath>

namespace geocluster {

OGRPolygon rectangle(const Box& box) {
  OGRLinearRing ring;
  ring.addPoint(box.low.x, box.low.y);
  ring.addPoint(box.high.x, box.low.y);
  ring.addPoint(box.high.x, box.high.y);
  ring.addPoint(box.low.x, box.high.y);
  ring.closeRings();
  OGRPolygon polygon;
  polygon.addRing(&ring);
  return polygon;
}

Box bounds_of(const OGRGeometry& geometry) {
  OGREnvelope envelope;
  geometry.getEnvelope(&envelope);
  return {{envelope.MinX, envelope.MinY}, {envelope.MaxX, envelope.MaxY}};
}

std::optional<Point> representative_point(const OGRGeometry& geometry) {
  if (geometry.IsEmpty() != FALSE) return std::nullopt;
  if (wkbFlatten(geometry.getGeometryType()) == wkbPoint) {
    const Point point{geometry.toPoint()->getX(), geometry.toPoint()->getY()};
    const bool is_finite = std::abs(point.x) <= kMaxMagnitude && std::abs(point.y) <= kMaxMagnitude;
    return is_finite ? std::optional(point) : std::nullopt;
  }
  const GdalErrors quiet("");
  const Geometry closed(geometry.clone());
  closed->closeRings();
  const Geometry inside(
      OGRGeometry::FromHandle(OGR_G_PointOnSurface(OGRGeometry::ToHandle(closed.get()))));
  if (inside && inside->IsEmpty() == FALSE) return representative_point(*inside);
  // GEOS refuses a line of one point, and the like.
  const Box box = bounds_of(geometry);
  return representative_point(OGRPoint((box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2));
}

}  // namespace geocluster
