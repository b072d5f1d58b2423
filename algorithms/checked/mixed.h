/* LAPACK's solvers in mixed precision, for a system without an F. They block. */
#ifndef TEGULA_ALGORITHMS_CHECKED_MIXED_H
#define TEGULA_ALGORITHMS_CHECKED_MIXED_H

#include "algorithms/checked/system.h"

struct mixed_outcome {
    int64_t iter; /* as tegula.h has it */
    struct lu lu;
};

/* Sets X = A^-1 B. A is factored in place if refinement fails. `pivots` may be NO_INPUT. */
struct mixed_outcome solve_mixed(struct graph *graph, const struct square_system *s,
                                 struct view pivots, struct view x);

#endif
