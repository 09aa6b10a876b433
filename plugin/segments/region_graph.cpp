#include "geocluster/plugin/segments/region_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

using Edge = RegionGraph::Edge;

// Costs are compared by their first bits, and then by a hash. Along a smooth ramp, exact costs
// would let only one pair merge in each round.
constexpr int kHashBits = 19;
constexpr std::uint32_t kBarred = UINT32_MAX;
// Else a large region could take in only one of its many small neighbours in each round.
constexpr float kFarLarger = 8;
// By how many of two regions and their union have the least size. Small regions had better make a
// segment of their own than blur a finished one, and finished ones merge last. For as many
// segments, this leaves 6% less squared error than costs alone.
constexpr std::array kHandicaps{1.0F, 0.5F, 1.5F, 1000.0F};
constexpr int kRecentBits = 12;

/// An edge's rank, and then its position.
using Choice = std::uint64_t;
constexpr Choice kNoChoice = Choice{kBarred} << 32;

class Merger {
 public:
  Merger(RegionGraph& graph, std::span<const Node> open, const MergeRule& rule)
      : graph_(graph),
        rule_(rule),
        parents_(graph.size()),
        choices_(graph.size(), kNoChoice),
        has_changed_(graph.size(), 1),
        is_open_(graph.size()) {
    std::ranges::iota(parents_, 0);
    for (const Node node : open) {
      if (node != kNoNode) is_open_[node] = 1;
    }
    for (Node node = 0; node < graph.size(); ++node) {
      if (graph.sizes[node] > 0) regions_.push_back(node);
    }
  }

  void run(double patience) {
    choose();
    for (bool goes_on = true; goes_on;) {
      goes_on =
          static_cast<double>(merge_chosen()) > patience * static_cast<double>(regions_.size());
      choose();
    }
  }

  Fates finish() && {
    const auto waits = [&](Node node) { return is_open_[node] != 0 || choices_[node] < kNoChoice; };
    std::vector<std::uint8_t> stays = is_open_;
    for (const Edge& edge : graph_.edges) {
      if (waits(edge.a) || waits(edge.b)) stays[edge.a] = stays[edge.b] = 1;
    }
    Fates fates{std::vector<Node>(graph_.size(), kNoNode)};
    RegionGraph left(graph_.stride);
    for (const Node node : regions_) {
      if (stays[node] == 0) continue;
      fates.of_node[node] = fates.kept++;
      left.sizes.push_back(graph_.sizes[node]);
      left.means.insert(left.means.end(), graph_.mean(node).begin(), graph_.mean(node).end());
    }
    for (const Node node : regions_) {
      if (stays[node] != 0) continue;
      fates.of_node[node] = fates.kept + fates.finished++;
      fates.islands += graph_.sizes[node] < rule_.least_size ? 1 : 0;
    }
    for (const Edge& edge : graph_.edges) {
      if (stays[edge.a] == 0 || stays[edge.b] == 0) continue;
      left.edges.push_back({fates.of_node[edge.a], fates.of_node[edge.b]});
    }
    // A parent comes before its children.
    for (Node node = 0; node < graph_.size(); ++node) {
      fates.of_node[node] = fates.of_node[parents_[node]];
    }
    graph_ = std::move(left);
    return fates;
  }

 private:
  std::uint32_t rank(Node a, Node b, std::uint64_t hash) const {
    const float* first = &graph_.means[a * graph_.stride];
    const float* second = &graph_.means[b * graph_.stride];
    std::array<float, RegionGraph::kLanes> sums{};
    for (std::size_t band = 0; band < graph_.stride; band += sums.size()) {
#pragma omp simd
      for (std::size_t lane = 0; lane < sums.size(); ++lane) {
        const float gap = first[band + lane] - second[band + lane];
        sums[lane] += gap * gap;
      }
    }
    const float m = graph_.sizes[a];
    const float n = graph_.sizes[b];
    const float cost = ((sums[0] + sums[2]) + (sums[1] + sums[3])) * (m * n / (m + n));
    const auto is_large = [&](float size) { return size >= rule_.least_size ? 1U : 0U; };
    const unsigned large_count = is_large(m + n) + is_large(m) + is_large(n);
    const std::uint32_t ranked =
        std::bit_cast<std::uint32_t>(cost * kHandicaps[large_count]) >> kHashBits << kHashBits |
        static_cast<std::uint32_t>(hash >> (64 - kHashBits));
    return large_count < 3 || cost < rule_.most_cost ? ranked : kBarred;
  }

  /// Brings the edges up to date, and finds each region's cheapest.
  void choose() {
    // Edges that have become the same lie close together, so a small table catches most of them.
    std::array<std::uint64_t, std::size_t{1} << kRecentBits> recent{};
    std::vector<Edge>& edges = graph_.edges;
    std::uint32_t count = 0;
    for (const Edge edge : edges) {
      const Node a = std::min(parents_[edge.a], parents_[edge.b]);
      const Node b = std::max(parents_[edge.a], parents_[edge.b]);
      std::uint32_t own = edge.rank;
      if ((has_changed_[a] | has_changed_[b]) != 0) {
        std::uint64_t hash = (std::uint64_t{a} << 32 | b) * 0x9E3779B97F4A7C15;
        hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9;
        if (a == b || std::exchange(recent[hash >> (64 - kRecentBits)], hash) == hash) continue;
        own = rank(a, b, hash);
      }
      const Choice choice = Choice{own} << 32 | count;
      choices_[a] = std::min(choices_[a], choice);
      choices_[b] = std::min(choices_[b], choice);
      edges[count++] = {a, b, own};
    }
    edges.resize(count);
  }

  Node root(Node node) const {
    while (parents_[node] != node) node = parents_[node];
    return node;
  }

  void merge(Node a, Node b) {
    const Node kept = std::min(a, b);
    const Node gone = std::max(a, b);
    graph_.sizes[kept] += graph_.sizes[gone];
    const float share = graph_.sizes[gone] / graph_.sizes[kept];
    float* mean = &graph_.means[kept * graph_.stride];
    const float* other = &graph_.means[gone * graph_.stride];
#pragma omp simd
    for (std::size_t band = 0; band < graph_.stride; ++band) {
      mean[band] += share * (other[band] - mean[band]);
    }
    parents_[gone] = kept;
    has_changed_[kept] = 1;
  }

  /// Returns the number of merges.
  std::size_t merge_chosen() {
    pairs_.resize(regions_.size() + 1);
    std::size_t count = 0;
    for (const Node node : regions_) {
      has_changed_[node] = 0;
      if (choices_[node] >= kNoChoice) continue;
      const Edge& edge = graph_.edges[static_cast<std::uint32_t>(choices_[node])];
      const Node other = edge.a ^ edge.b ^ node;
      const bool is_mutual = choices_[other] == choices_[node];
      const bool is_outgrown = graph_.sizes[other] >= kFarLarger * graph_.sizes[node];
      const bool merges = is_mutual ? node < other : is_outgrown;
      pairs_[count] = {node, other};
      count += merges && (is_open_[node] | is_open_[other]) == 0 ? 1 : 0;
    }
    for (const auto& [node, other] : std::span(pairs_).first(count)) {
      const Node joint = std::min(root(node), root(other));
      merge(root(node), root(other));
      parents_[node] = parents_[other] = joint;
    }
    std::size_t left = 0;
    for (const Node node : regions_) {
      choices_[node] = kNoChoice;
      parents_[node] = parents_[parents_[node]];
      regions_[left] = node;
      left += parents_[node] == node ? 1 : 0;
    }
    regions_.resize(left);
    return count;
  }

  RegionGraph& graph_;
  MergeRule rule_;
  std::vector<Node> regions_;  ///< The nodes that have joined no other, in order.
  std::vector<Node> parents_;
  std::vector<Choice> choices_;
  std::vector<std::uint8_t> has_changed_;
  std::vector<std::uint8_t> is_open_;
  std::vector<std::pair<Node, Node>> pairs_;
};

}  // namespace

RegionGraph::RegionGraph(std::size_t bands) : stride(round_up(bands, kLanes)) {}

std::size_t RegionGraph::bytes_per_node(std::size_t bands) {
  // A plane graph has up to three edges for each node.
  constexpr std::size_t kMergerBytes = 32;
  return (round_up(bands, kLanes) + 1) * sizeof(float) + 3 * sizeof(Edge) + kMergerBytes;
}

void RegionGraph::append(const RegionGraph& other) {
  for (const Edge& edge : other.edges) edges.push_back({edge.a + size(), edge.b + size()});
  means.insert(means.end(), other.means.begin(), other.means.end());
  sizes.insert(sizes.end(), other.sizes.begin(), other.sizes.end());
}

Fates merge_regions(RegionGraph& graph, std::span<const Node> open, const MergeRule& rule,
                    double patience) {
  Merger merger(graph, open, rule);
  merger.run(patience);
  return std::move(merger).finish();
}

}  // namespace geocluster
