/* The adapter's entries that go through cuSOLVER. */
#ifndef TEGULA_CODELETS_CUDA_SOLVER_H
#define TEGULA_CODELETS_CUDA_SOLVER_H

#include "codelets/adapter.h"

void cuda_potrf(const struct device *dev, enum uplo uplo, struct block a, int *info);
void cuda_geqrt(const struct device *dev, struct block a, struct block t);

#endif
