#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace geocluster {

/// Cluster centres in stored units, one after another, in fit order.
class Centers {
 public:
  explicit Centers(std::size_t bands = 1) : bands_(bands) {}

  std::size_t size() const { return values_.size() / bands_; }
  std::size_t bands() const { return bands_; }
  std::span<const double> values() const { return values_; }

  std::span<const double> operator[](std::size_t index) const {
    return std::span(values_).subspan(index * bands_, bands_);
  }
  std::span<double> operator[](std::size_t index) {
    return std::span(values_).subspan(index * bands_, bands_);
  }

  void push_back(std::span<const double> center) {
    values_.insert(values_.end(), center.begin(), center.end());
  }

  /// Removes those for which `unwanted(index)` holds.
  template <typename Predicate>
  void erase_if(const Predicate& unwanted) {
    Centers kept(bands_);
    for (std::size_t j = 0; j < size(); ++j) {
      if (!unwanted(j)) kept.push_back((*this)[j]);
    }
    *this = std::move(kept);
  }

  bool operator==(const Centers&) const = default;

 private:
  std::size_t bands_;
  std::vector<double> values_;
};

}  // namespace geocluster
