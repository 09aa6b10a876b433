// MAFIA's kernels and its search, against plain loops.

#include <gmock/gmock.h>

#include <cmath>

#include "geocluster/core/cpu/cpu_range_engine.hpp"
#include "geocluster/core/mafia/dense_units.hpp"
#include "geocluster/core/random.hpp"
#include "geocluster/tests/support/back_ends.hpp"
#include "geocluster/tests/support/naive_mafia.hpp"

namespace geocluster::test {
namespace {

constexpr std::array kTypes{SampleType::kUInt8, SampleType::kInt16, SampleType::kUInt16,
                            SampleType::kFloat32, SampleType::kFloat64};
constexpr std::array<std::size_t, 4> kCounts{1, 65, 16'384, 140'001};
using Counters = std::vector<std::atomic<std::uint64_t>>;

std::vector<std::uint64_t> values_of(const Counters& counts) {
  return {counts.begin(), counts.end()};
}

/// Each ends at the values of two samples, so that the edges are tested.
mafia::Box random_ranges(const Table& rows, std::size_t count, Random random) {
  mafia::Box ranges;
  for (std::uint32_t r = 0; r < count; ++r) {
    const auto band = static_cast<std::uint32_t>(r % rows.front().size());
    const auto edge = [&](auto end) { return rows[random.fork(r).bits(end) % rows.size()][band]; };
    const auto [low, high] = std::minmax({edge(0U), edge(1U)});
    ranges.push_back({band, r % 3 == 0 ? -1e200 : low, r % 4 == 0 ? high + 0.3 : high});
  }
  return ranges;
}

class Ranges : public BackEndTest {
 protected:
  /// Calls `check(rows, samples, engine)` for each type and size.
  template <typename Check>
  static void for_each_block(const Check& check) {
    const FutureDevice own = device();
    for (const SampleType type : kTypes) {
      for (const std::size_t count : kCounts) {
        SCOPED_TRACE(testing::Message() << static_cast<int>(type) << ' ' << count);
        const Table rows = random_clouds(type, count, 3, count);
        const SampleBuffer samples = to_samples(type, rows);
        const auto resident = count % 3 == 0 ? own.get()->adopt(samples.view()) : nullptr;
        check(rows, PlacedSamples{samples.view(), resident.get()}, own.get()->range_engine());
      }
    }
  }
};

TEST_P(Ranges, HistogramsCountEachSampleInItsBin) {
  for_each_block([](const Table& rows, const PlacedSamples& samples, mafia::RangeEngine& engine) {
    const std::vector<mafia::Bins> bins{
        {rows[0][0], 0.37, 40}, {}, {rows[0][2] - 50, 64, mafia::kMaxBins}};
    std::vector<std::uint64_t> expected(bins.size() * mafia::kMaxBins);
    for (const auto& row : rows) {
      for (std::size_t b = 0; b < bins.size(); ++b) {
        const double bin = std::floor((row[b] - bins[b].origin) * bins[b].per_unit);
        if (bin >= 0 && bin < bins[b].count) {
          ++expected[b * mafia::kMaxBins + static_cast<std::size_t>(bin)];
        }
      }
    }
    Counters counts(expected.size());
    engine.add_histograms(samples, bins, counts);
    EXPECT_EQ(values_of(counts), expected);
  });
}

TEST_P(Ranges, CountsAreThoseOfAScan) {
  for_each_block([](const Table& rows, const PlacedSamples& samples, mafia::RangeEngine& engine) {
    // So many that a GPU holds the bitmaps of the largest block in two parts.
    const mafia::Box ranges = random_ranges(rows, 1500, Random(1));
    mafia::RangeTable table;
    for (const mafia::Range& range : ranges) table.ranges.emplace_back(range, samples.host.type);
    table.add(mafia::Unit{0}, mafia::Unit{1, 2, 1499});
    table.add(mafia::Unit{3, 4, 8}, {});
    table.add(mafia::Unit{6, 9}, mafia::Unit{12});
    Counters counts(table.count_size());
    engine.count(samples, table, counts);

    const auto scan = [&](const mafia::Unit& unit) {
      mafia::Box box;
      for (const std::uint32_t r : unit) box.push_back(ranges[r]);
      return members_of({box}, rows).second.size();
    };
    EXPECT_THAT(values_of(counts),
                testing::ElementsAre(scan({0}), scan({0, 1}), scan({0, 2}), scan({0, 1499}),
                                     scan({3, 4, 8}), 0, 0, scan({6, 9}), 0, scan({6, 9, 12}),
                                     scan({0, 1, 2, 1499}), scan({3, 4, 8}), scan({6, 9, 12})));
  });
}

TEST_P(Ranges, TheFirstRuleThatHoldsGivesTheLabel) {
  for_each_block([](const Table& rows, const PlacedSamples& samples, mafia::RangeEngine& engine) {
    const auto box = [&](std::size_t size, unsigned seed) {
      return random_ranges(rows, size, Random(seed));
    };
    for (const std::vector<mafia::Rule>& rules :
         {std::vector<mafia::Rule>{}, {{box(3, 1)}, {box(2, 2), box(3, 3)}, {box(1, 4)}}}) {
      std::vector<Label> labels(rows.size());
      engine.label(samples, mafia::label_table(rules, samples.host.type), labels);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto first =
            std::ranges::find_if(rules, [&](auto& rule) { return holds(rule, rows[i]); });
        ASSERT_EQ(labels[i], first - rules.begin()) << i;
      }
    }
  });
}

TEST_P(Ranges, TheSearchFindsTheTerminalUnitsOfEveryLevel) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    // Bands that mostly follow one hidden value, and some that copy it.
    const Random random(seed);
    const Table rows = make_table(400, 7, [&](std::size_t i, std::size_t b) {
      const bool strays = b % 3 > 0 && random.fork(b).unit(i) < 0.3;
      return static_cast<double>(random.fork(strays ? b + 10 : 9).bits(i) % 30);
    });
    mafia::Windows windows;
    for (std::uint32_t w = 0; w < 21; ++w) {
      const double threshold = 10 + 40 * random.unit(w) * static_cast<double>(seed % 4);
      windows.push_back({{w / 3, w % 3 * 10.0, w % 3 * 10.0 + 10}, threshold});
    }
    const TableSource source(SampleType::kUInt8, rows, 150);
    SampleStore store(source, device(), 0);
    const mafia::DenseUnits found = find_dense_units(store, SampleType::kUInt8, windows, 1'000'000);
    ASSERT_THAT(found.terminal, testing::ElementsAreArray(naive_terminal_units(rows, windows)))
        << seed;
  }
}

TEST_P(Ranges, TheSearchCountsMoreCandidatesThanOneBatchHolds) {
  constexpr std::uint32_t kBands = 20;
  constexpr std::uint32_t kLevels = 30;
  static_assert(std::size_t{kBands} * (kBands - 1) / 2 * kLevels * kLevels > mafia::kCountsAtOnce);
  const Table rows = make_table(300, kBands, [](std::size_t i, std::size_t b) {
    return static_cast<double>(Random(b).bits(i) % kLevels);
  });
  mafia::Windows windows;
  for (std::uint32_t w = 0; w < kBands * kLevels; ++w) {
    const double level = w % kLevels;
    windows.push_back({{w / kLevels, level, level + 1}, 4});
  }
  const TableSource source(SampleType::kUInt8, rows, 150);
  SampleStore store(source, device(), 0);
  EXPECT_THAT(find_dense_units(store, SampleType::kUInt8, windows, 1'000'000).terminal,
              testing::ElementsAreArray(naive_terminal_units(rows, windows)));
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Ranges, testing::ValuesIn(back_ends()), back_end_name);

TEST(Rules, HoldTheSameSamplesInOtherUnits) {
  const Table rows = make_table(256, 1, [](auto i, auto) { return static_cast<double>(i); });
  for (const BandUnits units :
       {BandUnits{1e-4, -0.1}, {2.75e-5, -0.2}, {0.01, 273.15}, {-0.3, 7}}) {
    const Table scaled =
        make_table(256, 1, [&](auto i, auto) { return units.to_input(rows[i][0]); });
    for (int low = 0; low < 250; ++low) {
      const mafia::Rule stored{{{0, 1.0 * low, low + 5.0}}};
      const mafia::Rule input = to_input(stored, {&units, 1});
      EXPECT_EQ(members_of(input, scaled), members_of(stored, rows));
      EXPECT_EQ(members_of(to_stored(input, {&units, 1}), rows), members_of(stored, rows));
    }
  }
}

TEST(Rules, LargeEdgesKeepTheirFractions) {
  const mafia::Rule rule{{{0, 1e9 + 5e-7, 1e15 + 0.25}}};
  EXPECT_EQ(to_stored(rule, std::array{BandUnits{}}), rule);
}

TEST(Rules, AnEdgeThatTheTypeCannotHoldStaysExact) {
  const SampleBuffer samples =
      to_samples(SampleType::kFloat32, {{0.7F}, {0.3F}, {3e38F}, {-3e38F}});
  const std::vector<mafia::Rule> rules{{{{0, 0.3, 0.7}}}, {{{0, 1e39, 1e40}}}, {{{0, 0.7, 1e40}}}};
  EXPECT_THAT(cpu::label_by_rules(rules, samples.view()), testing::ElementsAre(0, 0, 2, 3));
}

}  // namespace
}  // namespace geocluster::test
