#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "geocluster/core/device.hpp"
#include "geocluster/core/host_arena.hpp"
#include "geocluster/core/packed_runs.hpp"
#include "geocluster/core/progress.hpp"

namespace geocluster {

struct LabeledBlock {
  std::vector<IndexRun> indices;
  std::vector<Label> labels;
  SampleBuffer samples{};  ///< May be empty, unless they were asked for.
};

/// Runs passes over a set of samples, wherever each block of it lives: on the device, in host
/// memory, or only in the source, to be read again. The place never changes a result.
class SampleStore final : public SampleSource {
 public:
  /// Keeps at most `host_bytes` of the blocks it is offered. `source` must outlive the store.
  SampleStore(const SampleSource& source, FutureDevice device, std::size_t host_bytes);

  /// Over samples that are in memory already, and that outlive the store. They may have weights.
  SampleStore(const SampleView& samples, FutureDevice device);

  /// Keeps a block that has just been read, if there is room. Call it before the first pass, from
  /// any thread, at most once per block. It waits for the device to start only if room is short.
  void offer(std::size_t block, const SampleBlock& contents);

  /// Offers every block, as `read_block` gives it, in parallel. Returns their statistics.
  Statistics load(std::size_t bands, const std::function<SampleBlock(std::size_t)>& read_block,
                  const Progress& progress);

  /// Assigns every sample to its nearest centre. Tally::changed() counts against the pass before.
  const Tally& assign(const SampleSpace& space, const Centers& centers,
                      const Progress& progress = {});

  /// The same pass in steps, for a caller that wants the labels: call labels() once for every
  /// block, from any thread, in between.
  void begin_pass(const SampleSpace& space, const Centers& centers);
  LabeledBlock labels(std::size_t block, bool with_samples = false);
  const Tally& end_pass();

  /// Shows every block that has samples, where it lives, to the device's kernels for MAFIA.
  void measure(const std::function<void(mafia::RangeEngine&, const PlacedSamples&)>& add,
               const Progress& progress = {});
  /// By a mafia::label_table(), in no pass. From any thread, each with another block.
  LabeledBlock labels(std::size_t block, const mafia::RangeTable& rules, bool with_samples);

  std::size_t block_count() const override { return slots_.size(); }
  /// A copy of a block, from wherever it lives.
  SampleBlock read(std::size_t block) const override;
  /// What `derive` makes of a block, which is not copied first if it is in host memory.
  SampleBlock read(std::size_t block,
                   const std::function<SampleBuffer(const SampleView&)>& derive) const;

  /// Shows every block, in host memory, to `visit`, from many threads.
  void for_each_block(const std::function<void(const SampleView&)>& visit) const;

  /// Waits for the device to start.
  Device& device() const { return *device_.get(); }

 private:
  struct Slot {
    bool kept = false;
    SampleView host;                 ///< Has no data if the block is only on the device.
    std::vector<Label> host_labels;  ///< Made by the first pass, from what the readers have freed.
    PackedRuns indices;
    std::unique_ptr<ResidentBlock> resident;
    std::atomic<bool> awaits_device = false;
  };

  /// Takes `bytes` of the host budget, if that many are left.
  bool claim(std::size_t bytes);
  /// Uploads one block that was read while the device was starting.
  void adopt_if_waiting(Slot& slot) const;
  /// `reread` are its samples if it was not kept.
  PlacedSamples placed(Slot& slot, const SampleBuffer& reread) const;
  static SampleBuffer copy_of(const Slot& slot);
  void assign_in_host(Slot& slot);
  LabeledBlock assign_from_source(std::size_t block);

  const SampleSource* source_ = nullptr;
  FutureDevice device_;
  std::size_t host_bytes_ = 0;
  std::atomic<std::size_t> claimed_bytes_ = 0;
  HostArena arena_;
  std::vector<Slot> slots_;
  std::atomic<std::size_t> next_to_adopt_ = 0;

  Centers centers_;
  PassKind kind_ = PassKind::kFirst;
  std::unique_ptr<AssignPass> pass_;
  std::unique_ptr<AssignPass> previous_pass_;
  Tally tally_;
};

}  // namespace geocluster
