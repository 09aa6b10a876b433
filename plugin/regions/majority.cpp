#include "geocluster/plugin/regions/majority.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace geocluster {
namespace {

/// A value's position among those of a strip. Nodata is 0.
using Code = std::uint32_t;

/// A window that slides along a row, and the votes within it.
class Ballot {
 public:
  Ballot(const Runs& around, int radius)
      : around_(around),
        radius_(radius),
        side_(2 * static_cast<std::size_t>(radius) + 1),
        stride_(static_cast<std::size_t>(around.width()) + side_),
        rows_(side_ * stride_) {
    std::unordered_map<MapValue, Code> codes{{kNoValue, 0}};
    for (const Run& run : around.all) {
      const auto [known, is_new] = codes.try_emplace(run.value, static_cast<Code>(values_.size()));
      if (is_new) values_.push_back(run.value);
      run_codes_.push_back(known->second);
    }
    votes_.resize(values_.size());
    every_code_.resize(values_.size());
    std::ranges::iota(every_code_, 0);
  }

  /// Replaces the row that was loaded a window's height before it.
  void load(int y) {
    Code* codes = row_at(y) + radius_;
    const int own = y - around_.top;
    if (own < 0 || own >= around_.rows()) {
      std::fill_n(codes, around_.width(), 0);
      return;
    }
    for (std::uint32_t i = around_.start(own); i < around_.start(own + 1); ++i) {
      std::fill(codes + around_.all[i].begin, codes + around_.all[i].end, run_codes_[i]);
    }
  }

  void filter_row(int y, Runs& filtered) {
    const Code* own = row_at(y) + radius_;
    const auto width = static_cast<std::size_t>(around_.width());
    for (std::size_t x = 0; x + 1 < side_; ++x) count_column(x, 1);
    Code last = 0;
    for (std::size_t x = 0; x < width; ++x) {
      count_column(x + side_ - 1, 1);
      const Code code = own[x] == 0 ? 0 : elect(own[x], x);
      if (code != last && x > 0) filtered.extend(values_[last], static_cast<int>(x));
      last = code;
      count_column(x, -1);
    }
    for (std::size_t x = width; x + 1 < width + side_; ++x) count_column(x, -1);
    filtered.extend(values_[last], around_.width());
    filtered.end_row();
  }

 private:
  Code* row_at(int y) { return &rows_[static_cast<std::size_t>(y + radius_) % side_ * stride_]; }

  void count_column(std::size_t x, int change) {
    for (std::size_t i = x; i < rows_.size(); i += stride_) votes_[rows_[i]] += change;
  }

  Code elect(Code own, std::size_t x) const {
    const int voters = static_cast<int>(side_ * side_) - votes_[0];
    if (2 * votes_[own] >= voters) return own;
    Code best = own;
    const auto consider = [&](std::span<const Code> candidates) {
      for (const Code code : candidates) {
        const int lead = votes_[code] - votes_[best];
        const bool wins_tie = lead == 0 && best != own && values_[code] < values_[best];
        if (code != 0 && (lead > 0 || wins_tie)) best = code;
      }
    };
    if (every_code_.size() <= side_ * side_) {
      consider(every_code_);
    } else {
      for (std::size_t i = x; i < rows_.size(); i += stride_) consider({&rows_[i], side_});
    }
    return best;
  }

  const Runs& around_;
  int radius_;
  std::size_t side_;
  std::size_t stride_;
  std::vector<Code> rows_;  ///< Those of the window, with nodata on either side.
  std::vector<MapValue> values_{kNoValue};
  std::vector<Code> run_codes_;
  std::vector<Code> every_code_;
  std::vector<int> votes_;
};

}  // namespace

Runs filter_by_majority(const Runs& around, int top, int rows, int radius) {
  Ballot ballot(around, radius);
  for (int y = top - radius; y < top + radius; ++y) ballot.load(y);
  Runs filtered{top};
  for (int y = top; y < top + rows; ++y) {
    ballot.load(y + radius);
    ballot.filter_row(y, filtered);
  }
  return filtered;
}

}  // namespace geocluster
