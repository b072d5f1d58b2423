/* The adapter's geqrt. */
#ifndef TEGULA_CODELETS_CUDA_QR_H
#define TEGULA_CODELETS_CUDA_QR_H

#include "codelets/adapter.h"

void cuda_geqrt(const struct device *dev, double negligible, struct block a, struct block t);

#endif
