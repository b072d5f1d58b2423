/* The launches of codelets/fronts/'s kernels. */
#ifndef TEGULA_CODELETS_CUDA_FRONTS_H
#define TEGULA_CODELETS_CUDA_FRONTS_H

#include "codelets/fronts/steps.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For ELIMINATE the others are room for the inner updates. Returns CUDA's status. */
int launch_fronts(void *stream, const struct front_work *work, int shared_bytes);

/* Of 32 bits. Half of each letter is its stamp. */
static inline int64_t words_of_mail(const struct front_sweep *sweep)
{
    return sweep->route.groups * sweep->work.task.columns * FRONT_STRIP *
           entry_size(sweep->work.on[OF_VECTORS].precision) / 2;
}

/* The zeros are that mail, one counter, and one for each front and column. */
int launch_front_sweep(void *stream, const struct front_sweep *sweep, void *zeros);

#ifdef __cplusplus
}
#endif

#endif
