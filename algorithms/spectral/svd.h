/* The singular value decomposition, and least squares by it. Both fail if a matrix is not finite */
#ifndef TEGULA_ALGORITHMS_SPECTRAL_SVD_H
#define TEGULA_ALGORITHMS_SPECTRAL_SVD_H

#include "algorithms/spectral/gebrd.h"

/* A = U diag(s) V^H. U and V have the first min(m, n) columns or all, or no storage if they are not
 * wanted. A is destroyed, or one of them may lie in it. */
void gesvd(struct graph *graph, struct view a, struct view s, struct view u, struct view v);

/* Of a square that is one task's work, as workspace of the scope. That task may fail. A factor
 * without storage is 1. */
struct decomposition {
    struct view values, u, vt;
};
struct decomposition svd_in_one_stage(struct graph *graph, struct scaled_square a,
                                      bool with_vectors);

/* The shortest X that brings A X nearest to B, which has max(m, n) rows. Singular values up to
 * rcond times the largest count as zero. s and rank may be without storage. It blocks. */
void gelsd(struct graph *graph, struct view a, struct view b, double rcond, struct view s,
           struct view rank);

#endif
