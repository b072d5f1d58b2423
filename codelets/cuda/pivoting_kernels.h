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

/* For one that is tentative. `memory` has two panels and a column for each eligible row, and
 * `lists` two integers for each and two more. */
int launch_trial_panel(void *stream, const struct pivoted_panel *panel, struct block memory,
                       int *lists, int shared_bytes);

int launch_column_step(void *stream, const struct column_step *step);

#ifdef __cplusplus
}
#endif

#endif
