/* The launches of codelets/fronts/'s kernels. */
#ifndef TEGULA_CODELETS_CUDA_FRONTS_H
#define TEGULA_CODELETS_CUDA_FRONTS_H

#include "codelets/fronts/steps.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For ELIMINATE the others are room for the inner updates. Returns CUDA's status. */
int launch_fronts(void *stream, const struct front_work *work, int shared_bytes);

/* The counters are zeros: one, and one for each front and column. */
int launch_front_sweep(void *stream, const struct front_sweep *sweep, void *counters);

#ifdef __cplusplus
}
#endif

#endif
