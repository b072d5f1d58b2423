/* The tile kernels. Each function submits one task on views that are not empty and, unless it says
 * otherwise, lie within one tile. */
#ifndef TEGULA_CODELETS_TASKS_H
#define TEGULA_CODELETS_TASKS_H

#include "codelets/block.h"
#include "tiles/view.h"

#include <complex.h>

/* C = alpha A B + beta C */
void task_gemm(tegula_sequence *seq, double complex alpha, struct view a, struct view b,
               double complex beta, struct view c);

/* C = alpha A A^H + beta C on a triangle, or with A^T if not `hermitian`. */
void task_rank_k(tegula_sequence *seq, bool hermitian, enum uplo uplo, double complex alpha,
                 struct view a, double complex beta, struct view c);

/* B = alpha A^-1 B, or alpha B A^-1 */
void task_trsm(tegula_sequence *seq, enum side side, enum uplo uplo, enum diag diag,
               double complex alpha, struct view a, struct view b);

/* A = L L^H. `offset` is A's place on the diagonal, for info. */
void task_potrf(tegula_sequence *seq, struct view a, int64_t offset);

/* B = A within `uplo` of a whole in which they begin at (row, col). */
void task_copy(tegula_sequence *seq, enum uplo uplo, int64_t row, int64_t col, struct view a,
               struct view b);

struct tile_functions {
    tegula_tile_function *cpu;
    void *user;
};

/* Calls the caller's function on A, which begins at (row, col). `functions` must outlive the task.
 */
void task_map(tegula_sequence *seq, const struct tile_functions *functions, enum access access,
              int64_t row, int64_t col, struct view a);

#endif
