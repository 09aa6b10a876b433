#include "geocluster/core/sample_store.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "geocluster/core/parallel.hpp"
#include "geocluster/core/weighing_device.hpp"

namespace geocluster {

SampleStore::SampleStore(const SampleSource& source, FutureDevice device, std::size_t host_bytes)
    : source_(&source),
      device_(std::move(device)),
      host_bytes_(host_bytes),
      slots_(source.block_count()) {}

SampleStore::SampleStore(const SampleView& samples, FutureDevice device)
    : device_(std::move(device)), slots_(1) {
  if (samples.weights != nullptr) device_ = already_started(weighing(device_.get()));
  Slot& slot = slots_.front();
  slot.kept = true;
  slot.host = samples;
  slot.awaits_device = true;
}

void SampleStore::offer(std::size_t block, const SampleBlock& contents) {
  Slot& slot = slots_[block];
  const SampleView& samples = contents.samples.view();
  if (samples.count == 0) {
    slot.kept = true;
    slot.host = {.type = samples.type, .bands = samples.bands};
    return;
  }

  // A block that is dropped must be decoded again for every pass, which costs more than this wait.
  // Half of the budget is saved for the indices of the blocks that the device will hold.
  if (claimed_bytes_ + samples.bytes().size() > host_bytes_ / 2) device_.wait();
  const bool started = device_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  std::unique_ptr<ResidentBlock> resident;
  if (started) {
    resident = device().adopt(samples);
    // Work off the blocks that came before the device, two for each new one.
    for (int i = 0; i < 2; ++i) {
      if (const std::size_t next = next_to_adopt_++; next < slots_.size()) {
        adopt_if_waiting(slots_[next]);
      }
    }
  }

  const std::size_t host_bytes =
      resident ? 0 : samples.bytes().size() + samples.count * sizeof(Label);
  PackedRuns indices(contents.indices);
  if (!claim(host_bytes + indices.bytes())) return;
  std::span<std::byte> values;
  if (!resident) {
    values = arena_.allocate(samples.bytes().size());
    if (values.empty()) return;
    std::ranges::copy(samples.bytes(), values.begin());
  }
  slot.kept = true;
  slot.host = samples;
  slot.host.data = values.data();
  slot.indices = std::move(indices);
  slot.resident = std::move(resident);
  slot.awaits_device = !started;
}

Statistics SampleStore::load(std::size_t bands,
                             const std::function<SampleBlock(std::size_t)>& read_block,
                             const Progress& progress) {
  Statistics statistics(bands);
  std::mutex mutex;
  parallel_each(block_count(), [&](std::size_t index) {
    progress.report(static_cast<double>(index) / static_cast<double>(block_count()));
    const SampleBlock block = read_block(index);
    offer(index, block);
    const Statistics own(block.samples.view());
    const std::scoped_lock lock(mutex);
    statistics += own;
  });
  return statistics;
}

bool SampleStore::claim(std::size_t bytes) {
  if (claimed_bytes_.fetch_add(bytes) + bytes <= host_bytes_) return true;
  claimed_bytes_ -= bytes;
  return false;
}

void SampleStore::adopt_if_waiting(Slot& slot) const {
  if (slot.awaits_device.exchange(false)) slot.resident = device().adopt(slot.host);
}

const Tally& SampleStore::assign(const SampleSpace& space, const Centers& centers,
                                 const Progress& progress) {
  begin_pass(space, centers);
  std::vector<std::size_t> remaining;
  for (std::size_t block = 0; block < slots_.size() && kind_ != PassKind::kLabelOnly; ++block) {
    if (!slots_[block].resident) remaining.push_back(block);
  }
  progress.poll();
  parallel_each(remaining.size(), [&](std::size_t i) {
    progress.poll();
    if (Slot& slot = slots_[remaining[i]]; slot.kept) {
      assign_in_host(slot);
    } else {
      assign_from_source(remaining[i]);
    }
  });
  return end_pass();
}

void SampleStore::begin_pass(const SampleSpace& space, const Centers& centers) {
  if (!pass_) {
    device_.wait();
    parallel_each(slots_.size(), [&](std::size_t block) { adopt_if_waiting(slots_[block]); });
  }
  // With the same centres, the labels that were kept still hold.
  const bool carried = tally_.carry_over(space, centers.size());
  if (centers == centers_ && (carried || space.square_columns() == 0)) {
    kind_ = PassKind::kLabelOnly;
    return;
  }
  kind_ = carried ? PassKind::kUpdate : PassKind::kFirst;
  if (!carried) tally_ = Tally(space, centers.size());

  centers_ = centers;
  previous_pass_ = std::exchange(pass_, device().begin_pass(space, centers));
  std::vector<ResidentBlock*> residents;
  for (const Slot& slot : slots_) {
    if (slot.resident) residents.push_back(slot.resident.get());
  }
  if (!residents.empty()) pass_->assign(residents, kind_);
}

LabeledBlock SampleStore::labels(std::size_t block, bool with_samples) {
  Slot& slot = slots_[block];
  if (!slot.kept) return assign_from_source(block);

  LabeledBlock labeled{slot.indices.unpack(), std::vector<Label>(slot.host.count)};
  if (slot.resident) {
    slot.resident->copy_labels(labeled.labels);
  } else {
    if (kind_ != PassKind::kLabelOnly) assign_in_host(slot);
    std::ranges::copy(slot.host_labels, labeled.labels.begin());
  }
  if (with_samples) labeled.samples = copy_of(slot);
  return labeled;
}

void SampleStore::measure(const std::function<void(mafia::RangeEngine&, const PlacedSamples&)>& add,
                          const Progress& progress) {
  mafia::RangeEngine& engine = device().range_engine();
  parallel_each(slots_.size(), [&](std::size_t block) {
    progress.report(static_cast<double>(block) / static_cast<double>(slots_.size()));
    const SampleBlock reread = slots_[block].kept ? SampleBlock() : source_->read(block);
    const PlacedSamples samples = placed(slots_[block], reread.samples);
    if (samples.host.count > 0) add(engine, samples);
  });
}

LabeledBlock SampleStore::labels(std::size_t block, const mafia::RangeTable& rules,
                                 bool with_samples) {
  Slot& slot = slots_[block];
  SampleBlock contents = slot.kept ? SampleBlock{{}, slot.indices.unpack()} : source_->read(block);
  const PlacedSamples samples = placed(slot, contents.samples);
  std::vector<Label> labels(samples.host.count);
  if (!labels.empty()) device().range_engine().label(samples, rules, labels);
  if (slot.kept && with_samples) contents.samples = copy_of(slot);
  return {std::move(contents.indices), std::move(labels), std::move(contents.samples)};
}

PlacedSamples SampleStore::placed(Slot& slot, const SampleBuffer& reread) const {
  if (!slot.kept) return {reread.view()};
  adopt_if_waiting(slot);
  return {slot.host, slot.resident.get()};
}

SampleBlock SampleStore::read(std::size_t block) const {
  const Slot& slot = slots_[block];
  return slot.kept ? SampleBlock{copy_of(slot), slot.indices.unpack()} : source_->read(block);
}

SampleBlock SampleStore::read(std::size_t block,
                              const std::function<SampleBuffer(const SampleView&)>& derive) const {
  const Slot& slot = slots_[block];
  if (slot.host.data != nullptr) return {derive(slot.host), slot.indices.unpack()};
  SampleBlock contents = read(block);
  return {derive(contents.samples.view()), std::move(contents.indices)};
}

SampleBuffer SampleStore::copy_of(const Slot& slot) {
  if (slot.host.data != nullptr) return SampleBuffer(slot.host);
  SampleBuffer copy(slot.host.type, slot.host.bands, slot.host.count);
  if (slot.resident) {
    slot.resident->copy_values({copy.band<std::byte>(0), copy.view().bytes().size()});
  }
  return copy;
}

const Tally& SampleStore::end_pass() {
  if (kind_ != PassKind::kLabelOnly) pass_->add_to(tally_);
  previous_pass_.reset();
  return tally_;
}

void SampleStore::assign_in_host(Slot& slot) {
  slot.host_labels.resize(slot.host.count);
  if (slot.host.count > 0) pass_->assign(slot.host, slot.host_labels, kind_);
}

LabeledBlock SampleStore::assign_from_source(std::size_t block) {
  SampleBlock contents = source_->read(block);
  const SampleView& samples = contents.samples.view();
  std::vector<Label> labels(samples.count);
  if (samples.count > 0) {
    // No labels were kept, but they follow from the previous centres.
    if (kind_ == PassKind::kUpdate) previous_pass_->assign(samples, labels, PassKind::kLabelOnly);
    pass_->assign(samples, labels, kind_);
  }
  return {std::move(contents.indices), std::move(labels), std::move(contents.samples)};
}

void SampleStore::for_each_block(const std::function<void(const SampleView&)>& visit) const {
  parallel_each(slots_.size(), [&](std::size_t block) {
    const SampleView& host = slots_[block].host;
    host.data != nullptr ? visit(host) : visit(read(block).samples.view());
  });
}

}  // namespace geocluster
