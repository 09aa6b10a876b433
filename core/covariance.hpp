#pragma once

#include <vector>

#include "geocluster/core/progress.hpp"
#include "geocluster/core/signatures.hpp"

namespace geocluster {

/// Makes a covariance that rests on few samples lean on the pooled one, and a singular one
/// invertible. Returns what was added to each variance of each class for that.
Matrix regularize(std::vector<Signature>& classes);

/// Overwrites the lower triangle with Cholesky's factor. False unless it is positive definite.
/// LAPACK's would differ in its last bits from machine to machine.
bool factorize(Matrix& matrix);

/// Between each two classes, taken as normal distributions and regularized: 2 (1 - exp(-B)), where
/// B is Bhattacharyya's distance. It runs from 0 for the same to 2 for fully separate.
Matrix jeffries_matusita(std::vector<Signature> classes, const Progress& progress = {});

}  // namespace geocluster
