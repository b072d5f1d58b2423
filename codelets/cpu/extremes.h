/* Slow ways for the ends of the range, where OpenBLAS overflows though the result fits. */
#ifndef TEGULA_CODELETS_CPU_EXTREMES_H
#define TEGULA_CODELETS_CPU_EXTREMES_H

#include "codelets/adapter.h"

/* Whether an entry on the diagonal has a reciprocal that is not a normal number. */
bool has_extreme_diagonal(struct block a);
void trsm_by_division(enum side side, enum uplo uplo, enum diag diag, double complex alpha,
                      struct block a, struct block b);

/* Whether the sums in a factorization of a plain block might overflow. */
bool has_huge_column(struct block a);
void getrf_by_division(struct block a, int pivots[]);

#endif
