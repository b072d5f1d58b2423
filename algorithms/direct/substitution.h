/* Solves with a sparse matrix's factors. B and X are single tiles. */
#ifndef TEGULA_ALGORITHMS_DIRECT_SUBSTITUTION_H
#define TEGULA_ALGORITHMS_DIRECT_SUBSTITUTION_H

#include "algorithms/direct/elimination.h"

enum { MOST_SIDES = 16 };

/* Up the tree and down again, for op(A) X = B. `how` says whether they are scaled, and X is added
 * to. */
void substitute(struct graph *graph, const struct fronts *fronts, int trans, struct front_task how,
                struct view b, struct view x);

/* The infinity norms of op(A): as it is, and scaled. */
struct sparse_norms {
    double plain, scaled;
    int64_t longest; /* row */
};

/* The backward errors are those of the worst column, and the worse of the plain and the scaled
 * system's. */
struct refinement {
    double first_error, error;
    double amplification; /* |S| |x| / |b|, in the scaled system */
    bool is_accurate;
};

/* Refines while that halves the error. The errors are NaN if the call has failed. */
struct refinement solve_and_refine(struct graph *graph, const struct fronts *fronts,
                                   struct sparse_operand a, struct sparse_norms norms, int trans,
                                   struct view b, struct view x);

#endif
