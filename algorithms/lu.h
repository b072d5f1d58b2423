/* LU factorizations, with partial or with incremental pivoting. */
#ifndef TEGULA_ALGORITHMS_LU_H
#define TEGULA_ALGORITHMS_LU_H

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

void getrf(tegula_sequence *seq, struct view a, struct view pivots);

/* The side data is the sequence's workspace. */
struct lu getrf_incpiv(tegula_sequence *seq, struct view whole);

/* B = A^-1 B, A^-T B or A^-H B after either, as `trans` is N, T or C. */
void getrs(tegula_sequence *seq, int trans, struct view a, const struct lu *lu, struct view b);

/* Its first half: B = L^-1 P B, or that product's transpose or adjoint times B. */
void eliminate_by_lu(tegula_sequence *seq, int trans, struct view a, const struct lu *lu,
                     struct view b);

/* A = A^-1 after either. */
void getri(tegula_sequence *seq, struct view a, const struct lu *lu);

/* The k-th pivot's row, counted from 1, changes places with row first + k, counted from 0. */
void laswp(tegula_sequence *seq, bool backward, struct view pivots, int64_t first, struct view a);

/* Applies incremental pivoting's eliminations to `whole`, or their transpose or adjoint. */
void eliminate_incpiv(tegula_sequence *seq, int trans, struct view factors, const struct lu *lu,
                      struct view whole);

/* Its pivots for tile row i in step k. */
struct view pivots_at(const struct lu *lu, struct span i, struct span k);

#endif
