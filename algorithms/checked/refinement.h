/* A solution in double precision from factors in single. */
#ifndef TEGULA_ALGORITHMS_CHECKED_REFINEMENT_H
#define TEGULA_ALGORITHMS_CHECKED_REFINEMENT_H

#include "algorithms/checked/system.h"

struct refinement {
    bool has_factors, has_converged;
    bool contracts; /* each solve with the factors took at least half of its residual away */
    int steps;
};

/* Overwrites X with op(A)^-1 X, to the residual that factors in double precision would leave.
 * `weights` is a column for the equations, or NO_INPUT. It gives up as soon as that looks far off,
 * and at the first solve that does not contract if the last column is longer than `patience`. */
struct refinement solve_by_refinement(struct graph *graph, const struct factorization *f,
                                      struct view weights, double patience, struct view x);

#endif
