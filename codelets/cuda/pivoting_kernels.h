/* The launches of codelets/pivoting/'s kernels. Each returns CUDA's status. */
#ifndef TEGULA_CODELETS_CUDA_PIVOTING_KERNELS_H
#define TEGULA_CODELETS_CUDA_PIVOTING_KERNELS_H

#include "codelets/pivoting/steps.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `memory` has columns_for_panel, and `posts` two for each multiprocessor. */
int launch_pivoted_panel(void *stream, const struct pivoted_panel *panel, int multiprocessors,
                         struct block memory, struct finding *posts);

int launch_column_step(void *stream, const struct column_step *step);

#ifdef __cplusplus
}
#endif

#endif
