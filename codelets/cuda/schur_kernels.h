/* The launches of the Schur form's kernels. Each returns CUDA's status. */
#ifndef TEGULA_CODELETS_CUDA_SCHUR_KERNELS_H
#define TEGULA_CODELETS_CUDA_SCHUR_KERNELS_H

#include "codelets/schur/steps.h"
#include "codelets/schur/taylor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `memory` has a column of A's height, and then HESSENBERG_WORDS doubles for each multiprocessor.
 */
enum { HESSENBERG_WORDS = 4 * HESSENBERG_PANEL + 4 };
int launch_hessenberg(void *stream, const struct hessenberg_panel *panel, int multiprocessors,
                      void *memory);

/* `memory` has room for all chains, or is NULL if one fits into shared memory. */
int launch_bulges(void *stream, const struct bulges *bulges, struct block h, struct block u,
                  void *memory, int shared_bytes);

enum { LARGEST_TRANSFORMATION = 96 };

/* In shared memory, where neighbouring columns then lie in different banks. */
ANYWHERE int transformation_ld(int order)
{
    return (order + 7) / 16 * 16 + 8;
}

static inline int64_t bytes_for_transformation(struct block u)
{
    return u.rows * transformation_ld((int)u.rows) * entry_size(u.precision);
}

int launch_transform(void *stream, const struct transformation *given, struct block u,
                     struct block c, int multiprocessors, int shared_bytes);

int launch_schur_step(void *stream, const struct schur_step *step, int64_t *info);
int launch_taylor_sums(void *stream, const struct taylor_sums *sums);

#ifdef __cplusplus
}
#endif

#endif
