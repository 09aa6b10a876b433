#include "geocluster/core/weighing_device.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "geocluster/core/prepared_centers.hpp"

namespace geocluster {
namespace {

class WeighingPass final : public AssignPass {
 public:
  WeighingPass(Device& labeler, const SampleSpace& space, const Centers& centers)
      : labeling_(labeler.begin_pass(space, centers)),
        centers_(space, centers, 1),
        tally_(space, centers.size()) {}

  void assign(const SampleView& samples, std::span<Label> labels, PassKind kind) override {
    const std::vector<Label> before(labels.begin(), labels.end());
    labeling_->assign(samples, labels, PassKind::kLabelOnly);
    if (kind == PassKind::kLabelOnly) return;
    const std::scoped_lock lock(mutex_);
    for (std::size_t i = 0; i < samples.count; ++i) {
      if (kind == PassKind::kUpdate && labels[i] == before[i]) continue;
      const std::int64_t weight = samples.weight(i);
      if (kind == PassKind::kUpdate) add(samples, i, before[i], -weight);
      add(samples, i, labels[i], weight);
      tally_.cells().back() += weight;
    }
  }

  void assign(std::span<ResidentBlock* const> /*blocks*/, PassKind /*kind*/) override {}
  void add_to(Tally& total) override { total += tally_; }

 private:
  void add(const SampleView& samples, std::size_t position, Label cluster, std::int64_t times) {
    const CenterTable& table = centers_.table();
    std::int64_t* row = tally_.cells().data() + std::ptrdiff_t{cluster} * table.row_size();
    with_type(samples.type, [&]<typename T>() {
      for_each_term(samples.band<T>(0) + position, samples.stride, table,
                    [&](int cell, int term) { row[cell] += times * term; });
    });
  }

  std::unique_ptr<AssignPass> labeling_;
  PreparedCenters centers_;
  std::mutex mutex_;
  Tally tally_;
};

class WeighingDevice final : public Device {
 public:
  explicit WeighingDevice(std::shared_ptr<Device> labeler) : labeler_(std::move(labeler)) {}

  std::string_view name() const override { return labeler_->name(); }
  std::unique_ptr<ResidentBlock> adopt(const SampleView& /*samples*/) override { return nullptr; }

  std::unique_ptr<AssignPass> begin_pass(const SampleSpace& space,
                                         const Centers& centers) override {
    return std::make_unique<WeighingPass>(*labeler_, space, centers);
  }

  std::unique_ptr<PairEngine> begin_pairs(std::size_t host_bytes) override {
    return labeler_->begin_pairs(host_bytes);
  }

  mafia::RangeEngine& range_engine() override { return labeler_->range_engine(); }

 private:
  std::shared_ptr<Device> labeler_;
};

}  // namespace

std::shared_ptr<Device> weighing(std::shared_ptr<Device> labeler) {
  return std::make_shared<WeighingDevice>(std::move(labeler));
}

}  // namespace geocluster
