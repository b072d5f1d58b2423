/* Our own CUDA kernels. Each function launches on the stream and returns CUDA's status. */
#ifndef TEGULA_CODELETS_CUDA_KERNELS_H
#define TEGULA_CODELETS_CUDA_KERNELS_H

#include "codelets/entry.h"

#ifdef __cplusplus
extern "C" {
#endif

int launch_entrywise(void *stream, const struct entrywise *e);
int launch_check_diagonal(void *stream, const struct diagonal_check *check, int64_t *info);

/* B = alpha T^-1 B by substitution, a thread per column of B. Meant for a small T. */
int launch_substitute(void *stream, enum uplo uplo, enum diag diag, struct number alpha,
                      struct block t, struct block b);

#ifdef __cplusplus
}
#endif

#endif
