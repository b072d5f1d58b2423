/* LU with incremental pivoting, and what both kinds of LU keep. */
#ifndef TEGULA_ALGORITHMS_LU_INCPIV_H
#define TEGULA_ALGORITHMS_LU_INCPIV_H

#include "algorithms/algorithms.h"

/* What a factorization keeps beside A. */
struct lu {
    /* Partial pivoting: LAPACK's, as a column. Incremental: a column per step, a tile per tile row.
     */
    struct view pivots;
    /* Incremental pivoting only: the unit triangles of the inner blocks, a tile per tile of L. */
    struct view side;
    int64_t nb; /* its tile size; 0 for partial pivoting */
};

/* The side data is workspace of the caller's scope. */
struct lu getrf_incpiv(struct graph *graph, struct view whole);

/* Applies incremental pivoting's eliminations to `whole`, or their transpose or adjoint. */
void eliminate_incpiv(struct graph *graph, int trans, struct view factors, const struct lu *lu,
                      struct view whole);

/* Its pivots for tile row i in step k. */
struct view pivots_at(const struct lu *lu, struct span i, struct span k);

#endif
