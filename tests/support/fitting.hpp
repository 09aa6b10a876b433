#pragma once

#include "geocluster/core/cpu/cpu_device.hpp"
#include "geocluster/core/fit.hpp"
#include "geocluster/tests/support/reference.hpp"

namespace geocluster::test {

FitOptions with_k(std::size_t k, Method method = Method::kKMeans);

/// A whole fit, as a job runs it. It starts from `given`, unless that is empty.
Fit fit(SampleType type, const Table& samples, const FitOptions& options,
        const FutureDevice& device = already_started(cpu::make_device()), const Table& given = {});

IsodataRules to_rules(const ClassicRules& rules);

}  // namespace geocluster::test
