/* The adapter's entries that go through cuSOLVER. */
#ifndef TEGULA_CODELETS_CUDA_SOLVER_H
#define TEGULA_CODELETS_CUDA_SOLVER_H

#include "codelets/adapter.h"

struct block solver_potrf(const struct device *dev, enum uplo uplo, struct block a);
void solver_geqrt(const struct device *dev, struct block a, struct block t);

#endif
