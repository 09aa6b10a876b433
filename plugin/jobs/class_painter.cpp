#include "geocluster/plugin/jobs/class_painter.hpp"

#include "geocluster/plugin/output/painting.hpp"

namespace geocluster {

ClassPainter::ClassPainter(const RasterReport& report, bool measures)
    : layout_(report.input),
      features_(report.model.preprocessing, layout_.units()),
      labeler_(report.model, features_),
      sums_lengths_(!report.model.sums_squares()),
      refines_(measures || !labeler_.keeps_nearest()),
      id_type_(class_type(report.model.largest_id())),
      areas_(layout_.grid.own(), labeler_.rejected() + 1U),
      counts_(std::vector<std::uint64_t>(labeler_.rejected() + 1U)) {
  for (const ModelClass& entry : report.model.classes) ids_.push_back(entry.id);
  ids_.push_back(0);
}

std::vector<double> ClassPainter::settle(LabeledBlock& block) {
  std::vector<double> squares;
  if (sums_lengths_) {
    squares = labeler_.find_nearest(block.samples.view(), block.labels);
    ExactSum& sum = lengths_.local();
    for (const double squared : squares) sum.add(labeler_.length(squared));
  }
  if (refines_ && (!sums_lengths_ || labeler_.uses_likelihood())) {
    squares = labeler_.refine(block.samples.view(), block.labels);
  }
  return squares;
}

Pixels ClassPainter::paint_ids(std::size_t window, LabeledBlock& block,
                               std::span<const double> squares) {
  if (!labeler_.keeps_nearest()) {
    labeler_.reject(squares, block.labels);
    std::vector<std::uint64_t>& counts = counts_.local();
    for (const Label label : block.labels) ++counts[label];
  }
  areas_.add(block);
  return with_type(id_type_, [&]<typename T>() {
    return paint(layout_.tiling[window], layout_.size().width, block.indices, T{0},
                 [ids = ids_.data(), labels = block.labels.data()](std::size_t i) {
                   return ids[labels[i]];
                 });
  });
}

Pixels ClassPainter::paint_ids(std::size_t window, Assigner& assigner) {
  LabeledBlock block = assigner.assign(window, needs_samples());
  const std::vector<double> squares = settle(block);
  return paint_ids(window, block, squares);
}

void ClassPainter::finish(const Assigner::Totals& totals, RasterReport& report) {
  const auto count = [&](std::size_t label) {
    std::uint64_t sum = 0;
    for (const std::vector<std::uint64_t>& counts : counts_) sum += counts[label];
    return sum;
  };
  ExactSum lengths;
  for (const ExactSum& part : lengths_) lengths += part;
  report.distance_sum =
      sums_lengths_ ? lengths.value() : totals.squared_error * features_.distance_unit();
  report.rejected = count(labeler_.rejected());
  for (LegendEntry& entry : report.classes) {
    entry.count = labeler_.keeps_nearest() ? totals.counts[entry.cluster] : count(entry.cluster);
    entry.area = areas_.square_meters(entry.cluster, entry.count);
  }
}

}  // namespace geocluster
