#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace geocluster {

/// Two neighbours may merge if that adds less than `most_cost` to the sum of squared deviations
/// (Ward's cost), or if either is smaller than `least_size`.
struct MergeRule {
  float most_cost = 0;
  float least_size = 1;
};

using Node = std::uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;

/// Regions, and which of them touch.
struct RegionGraph {
  /// Distances are summed in this many lanes, on any processor.
  static constexpr std::size_t kLanes = 4;

  struct Edge {
    Node a = 0;
    Node b = 0;
    std::uint32_t rank = 0;  ///< For merge_regions().
  };

  explicit RegionGraph(std::size_t bands = 0);
  static std::size_t bytes_per_node(std::size_t bands);

  Node size() const { return static_cast<Node>(sizes.size()); }
  std::span<float> mean(Node node) { return std::span(means).subspan(node * stride, stride); }
  /// Its nodes follow those that there are.
  void append(const RegionGraph& other);

  std::size_t stride;  ///< The bands, padded with zeros to whole lanes.
  std::vector<float> means;
  std::vector<float> sizes;  ///< In pixels. A node of size 0 is no region, and has no edges.
  std::vector<Edge> edges;
};

/// What became of the nodes of a graph.
struct Fates {
  /// Of each: a node that is left in the graph, or from `kept` on, a finished segment.
  std::vector<Node> of_node;
  Node kept = 0;
  Node finished = 0;
  Node islands = 0;  ///< Those of them that are too small, for lack of a neighbour.

  void follow(std::span<Node> nodes) const {
    for (Node& node : nodes) node = node != kNoNode ? of_node[node] : kNoNode;
  }
};

/// Merges in rounds. In each, regions that are each other's cheapest neighbour merge, and a region
/// joins its cheapest one if that is far larger. The `open` nodes have neighbours that are yet
/// unknown, so they wait, and so does any region that would choose one of them. What waits, or
/// touches what does, is left in the graph.
/// It stops after a round in which no more than the share `patience` of the regions merged.
Fates merge_regions(RegionGraph& graph, std::span<const Node> open, const MergeRule& rule,
                    double patience);

}  // namespace geocluster
