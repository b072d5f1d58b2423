/* The adapter's LU factorizations: recursions that leave the flops to trsm and gemm. */
#ifndef TEGULA_CODELETS_CUDA_LU_H
#define TEGULA_CODELETS_CUDA_LU_H

#include "codelets/adapter.h"

/* cuSOLVER's own holds up the other streams, turns NaN into zero and overflows on subnormal pivots.
 */
void cuda_getrf(const struct device *dev, struct block a, struct block pivots);
void cuda_signed_lu(const struct device *dev, struct block a, struct block signs);

#endif
