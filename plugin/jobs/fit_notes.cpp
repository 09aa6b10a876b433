#include "geocluster/plugin/jobs/fit_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace geocluster {
namespace {

void note_components(const Report& report, Notes& notes) {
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

void note_kmeans(const Fit& fit, bool projected, std::string_view samples, Notes& notes) {
  const std::size_t classes = fit.last_stage.centers.size();
  if (classes >= fit.k) return;
  if (fit.last_stage.squared_error > 0) {
    notes.push_back(fmt::format(
        "the sample gave only {} of {} classes; raise --max-iterations to find the rest", classes,
        fit.k));
  } else if (projected) {
    notes.push_back(
        fmt::format("the valid {2} have only {0} distinct direction(s) or sets of components, "
                    "so there are {0} class(es), not {1}",
                    classes, fit.k, samples));
  } else if (classes == 1) {
    notes.push_back(fmt::format(
        "the input is constant: its valid {} have one distinct value, so there is one class",
        samples));
  } else {
    notes.push_back(fmt::format(
        "the valid {2} have only {0} distinct values, so there are {0} classes, not {1}", classes,
        fit.k, samples));
  }
}

void note_pairwise(Method method, const Report& report, const PairwiseCourse& course,
                   std::string_view samples, Notes& notes) {
  const Fit& fit = report.fit;
  const std::size_t classes = fit.last_stage.centers.size();
  if (!course.is_exact && course.sample_size == 0) {
    notes.push_back(
        fmt::format("the given centres were refined against {} {}; --sample all tries every swap",
                    fit.fitted_samples, samples));
  } else if (!course.is_exact) {
    notes.push_back(fmt::format("the fit was on a sample of {} {}", course.sample_size, samples));
    if (fit.fitted_samples > course.sample_size) {
      notes.back() += fmt::format(", and was refined against {}", fit.fitted_samples);
    }
    notes.back() += "; --sample takes more";
  }
  if (method == Method::kMedoids) {
    if (classes >= fit.k) return;
    notes.push_back(fmt::format(
        "{} medoid(s) leave no distance to save among the fitted {}, so there are not {}", classes,
        samples, fit.k));
    return;
  }
  if (course.aid != Aid::kNone && fit.last_stage.converged) {
    notes.push_back(fmt::format(
        "some exemplars kept changing, and were settled by {}; --max-iterations turns that off",
        name_of(course.aid, kAidNames)));
  }
  notes.push_back(fmt::format("affinity propagation found {} class(es)", classes));
  if (course.preference) {
    notes.back() += fmt::format(" at a preference of {:.6g}", *course.preference + 0.0);
  }
  if (fit.k > 0 && classes != fit.k) {
    notes.back() += fmt::format(", the nearest to {} of any that was tried", fit.k);
  }
}

void note_mafia(const Report& report, const mafia::Outcome& outcome, std::string_view samples,
                Notes& notes) {
  const std::size_t found = outcome.rules.size();
  if (outcome.met_limit) {
    notes.emplace_back(
        "the search for clusters that stand apart stopped at its limit on work, as it does where "
        "many bands or fields are correlated; choose fewer, or raise --max-work");
  }
  if (found == 0) {
    notes.push_back(fmt::format(
        "MAFIA found no range that is plainly denser than noise, so all {} are unclustered; an "
        "--alpha below 1 accepts thinner ones",
        samples));
    return;
  }
  const bool is_sliced = outcome.grid == mafia::Grid::kSlices;
  notes.push_back(is_sliced ? fmt::format("MAFIA sliced the {} into {} class(es)", samples, found)
                            : fmt::format("MAFIA found {} cluster(s)", found));
  std::string& note = notes.back();
  if (is_sliced && report.fit.k == 0) note += ", which -k can change";
  if (found < report.fit.k) note += fmt::format(", and no more for -k {}", report.fit.k);
  if (outcome.surplus > 0) {
    note +=
        fmt::format(", and left out {} smaller one(s), which a higher -k keeps", outcome.surplus);
  }
  note += "; --report lists their rules";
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

void note_fit(const JobOptions& options, std::string_view samples, Report& report) {
  Notes& notes = report.notes;
  if (report.rejected > 0) {
    notes.push_back(fmt::format("{} {} fit their class too poorly, and were rejected",
                                report.rejected, samples));
  }
  if (report.model.has_rules() && report.unclustered() > 0) {
    notes.push_back(fmt::format(
        "{} {} ({:.1f}%) meet no rule, and are in the class {}", report.unclustered(), samples,
        100 * static_cast<double>(report.unclustered()) / static_cast<double>(report.samples),
        report.model.classes.back().id));
  }
  if (!options.model.empty()) return;
  note_components(report, notes);
  const Fit& fit = report.fit;
  const Method method = options.fit.method;
  note_choice(fit, notes);
  if (fit.isodata) {
    note_isodata(fit, *fit.isodata, notes);
  } else if (fit.mafia) {
    note_mafia(report, *fit.mafia, samples, notes);
  } else if (fit.pairwise) {
    note_pairwise(method, report, *fit.pairwise, samples, notes);
  } else {
    note_kmeans(fit, options.projects(), samples, notes);
  }
  if (!fit.last_stage.converged &&
      (method == Method::kAffinity || !fit.last_stage.changes.empty())) {
    notes.push_back(fmt::format(
        "the fit had not converged after {} iteration(s){}", fit.last_stage.changes.size(),
        method == Method::kAffinity
            ? ", so the best classes that it met were written; raise --damping or --max-iterations"
            : "; raise --max-iterations to go on"));
  }
}

}  // namespace geocluster
