#include "geocluster/core/cpu/cpu_device.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/cpu/assign_kernel.hpp"
#include "geocluster/core/cpu/cpu_pair_engine.hpp"
#include "geocluster/core/cpu/cpu_range_engine.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/core/prepared_centers.hpp"

namespace geocluster::cpu {
namespace {

class CpuPass final : public AssignPass {
 public:
  CpuPass(const SampleSpace& space, const Centers& centers)
      : centers_(space, centers, kGroupSize), tallies_(Tally(space, centers.size())) {}

  void assign(const SampleView& samples, std::span<Label> labels, PassKind kind) override {
    // Multiply-adds per task: enough to dwarf the cost of handing it to a thread.
    constexpr std::size_t kTaskWork = std::size_t{1} << 23;
    const std::size_t task_size =
        round_up(divide_up(kTaskWork, centers_.screen().size() + 64), kSamplePadding);
    parallel_each(divide_up(samples.count, task_size), [&](std::size_t task) {
      const std::size_t first = task * task_size;
      std::int64_t* cells =
          kind == PassKind::kLabelOnly ? nullptr : tallies_.local().cells().data();
      assign_samples(samples.slice(first, task_size), centers_.table(), kind, &labels[first],
                     cells);
    });
  }

  // The CPU adopts no blocks.
  void assign(std::span<ResidentBlock* const> /*blocks*/, PassKind /*kind*/) override {}

  void add_to(Tally& total) override {
    for (const Tally& tally : tallies_) total += tally;
    tallies_.clear();
  }

 private:
  PreparedCenters centers_;
  tbb::enumerable_thread_specific<Tally> tallies_;
};

class CpuDevice final : public Device {
 public:
  std::string_view name() const override { return "cpu"; }

  std::unique_ptr<ResidentBlock> adopt(const SampleView& /*samples*/) override { return nullptr; }

  std::unique_ptr<AssignPass> begin_pass(const SampleSpace& space,
                                         const Centers& centers) override {
    return std::make_unique<CpuPass>(space, centers);
  }

  std::unique_ptr<PairEngine> begin_pairs(std::size_t host_bytes) override {
    return make_pair_engine(host_bytes);
  }

  mafia::RangeEngine& range_engine() override { return cpu::range_engine(); }
};

}  // namespace

std::shared_ptr<Device> make_device() { return std::make_shared<CpuDevice>(); }

}  // namespace geocluster::cpu
