#include "geocluster/plugin/jobs/outcome_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace geocluster {
namespace {

void note_pixels(const Report& report, Notes& notes) {
  const DroppedPixels& dropped = report.dropped;
  if (dropped.fill > 0) {
    notes.push_back(fmt::format(
        "{} pixels are 0 in {} band and were taken as fill; --nodata none keeps them", dropped.fill,
        report.input.has_fill(FillRule::Scope::kAnyBand) ? "a" : "every"));
  }
  if (dropped.partial > 0) {
    notes.push_back(fmt::format("{} pixels are nodata in only some bands, and {}", dropped.partial,
                                report.input.nodata_rule == NodataRule::kAny
                                    ? "were left out"
                                    : "that value was classified as a measurement"));
  }
  if (dropped.clouds > 0) {
    notes.push_back(fmt::format("{} pixels were left out as cloud", dropped.clouds));
  }
  if (report.rejected > 0) {
    notes.push_back(
        fmt::format("{} pixels fit their class too poorly, and were rejected", report.rejected));
  }
}

void note_features(const ClassifyOptions& options, const Report& report, Notes& notes) {
  if (!report.model.preprocessing.deviations.empty() && options.scale == ScaleMode::kAuto) {
    notes.emplace_back(
        "the bands seem to be in different units, so each was standardised; --scale none keeps "
        "them as they are");
  }
  const auto lacks_offset = [](const FeatureBand& band) {
    return band.units.scale == 1 && is_product_band_file(band.file);
  };
  if (options.metric == Metric::kAngle && std::ranges::any_of(report.input.bands, lacks_offset)) {
    notes.emplace_back(
        "band files may carry an offset, which bends angles; give the whole product to have it "
        "removed");
  }
  if (const std::vector<double>& shares = report.variance_shares; !shares.empty()) {
    notes.push_back(fmt::format("{} principal component(s) hold {:.2f}% of the variance",
                                shares.size(),
                                100 * std::accumulate(shares.begin(), shares.end(), 0.0)));
  }
}

void note_choice(const Fit& fit, Notes& notes) {
  if (fit.candidates.empty()) return;
  const Candidate& best = fit.candidates[fit.k - fit.candidates.front().k];
  notes.push_back(fmt::format("k = {} scored best of {} to {}, with a silhouette of {:.2f}", best.k,
                              fit.candidates.front().k, fit.candidates.back().k, best.silhouette));
  // Where classes blend into each other, the scores favour the few main divisions.
  if (const std::size_t elbow = elbow_of(fit.candidates).k; elbow > best.k) {
    notes.back() +=
        fmt::format("; for more detail try -k {}, where the squared error levels off", elbow);
  }
}

void note_kmeans(const Fit& fit, bool projected, Notes& notes) {
  const std::size_t classes = fit.last_stage.centers.size();
  if (classes >= fit.k) return;
  if (fit.last_stage.squared_error > 0) {
    notes.push_back(fmt::format(
        "the sample gave only {} of {} classes; raise --max-iterations to find the rest", classes,
        fit.k));
  } else if (projected) {
    notes.push_back(
        fmt::format("the valid pixels have only {0} distinct direction(s) or sets of components, "
                    "so there are {0} class(es), not {1}",
                    classes, fit.k));
  } else if (classes == 1) {
    notes.emplace_back(
        "the raster is constant: its valid pixels have one distinct value, so there is one class");
  } else {
    notes.push_back(fmt::format(
        "the valid pixels have only {0} distinct values, so there are {0} classes, not {1}",
        classes, fit.k));
  }
}

void note_isodata(const Fit& fit, const IsodataCourse& course, Notes& notes) {
  const auto count = [&](IsodataEvent::Kind kind) {
    return std::ranges::count(course.on_sample, kind, &IsodataEvent::kind) +
           std::ranges::count(course.on_all, kind, &IsodataEvent::kind);
  };
  using enum IsodataEvent::Kind;
  const std::size_t classes = fit.last_stage.centers.size();
  notes.push_back(fmt::format(
      "ISODATA ended with {} class(es), after {} split(s), {} merge(s) and {} deletion(s)", classes,
      count(kSplit), count(kMerge), count(kDeletion)));
  if (course.cycled) {
    notes.emplace_back(
        "ISODATA was in a cycle, undoing its own splits, so it stopped splitting; raise "
        "--split-deviation, or lower --merge-distance or --min-class-size");
  }
  if (course.cut_short && fit.last_stage.converged) {
    notes.emplace_back("ISODATA had not converged on the sample; raise --max-iterations to go on");
  }
  if (classes < course.rules.min_clusters || classes > course.rules.max_clusters) {
    notes.push_back(fmt::format(
        "that is outside {} to {} classes, for lack of iterations or of distinct values",
        course.rules.min_clusters, course.rules.max_clusters));
  }
}

}  // namespace

void note_outcome(const ClassifyOptions& options, Report& report) {
  Notes& notes = report.notes;
  note_pixels(report, notes);
  if (!options.model.empty()) return;
  note_features(options, report, notes);
  const Fit& fit = report.fit;
  note_choice(fit, notes);
  if (fit.isodata) {
    note_isodata(fit, *fit.isodata, notes);
  } else {
    note_kmeans(fit, options.projects(), notes);
  }
  if (!fit.last_stage.converged && !fit.last_stage.changes.empty()) {
    notes.push_back(fmt::format(
        "the fit had not converged after {} iteration(s); raise --max-iterations to go on",
        fit.last_stage.changes.size()));
  }
}

}  // namespace geocluster
