/* The backward error of a solution, from a few random combinations of the original equations. They
 * take one pass over A, before it is factored, and then O(n) for each right-hand side. */
#ifndef TEGULA_ALGORITHMS_CHECKED_PROBES_H
#define TEGULA_ALGORITHMS_CHECKED_PROBES_H

#include "algorithms/checked/system.h"

struct probes {
    struct view u, w;    /* the combinations, and op(A)^H times them */
    struct view lengths; /* a column: about those of op(A)'s columns, as U weighs their entries */
};

/* From F, before it is factored, with the weights that it has given the equations. */
struct probes probe_loaded(struct graph *graph, const struct factorization *f);

/* From a general A, with a column of weights. */
struct probes probe_original(struct graph *graph, const struct square_system *s,
                             struct view weights);

/* Workspace for B and one more column, and what sets it to B and a random column. That one tests
 * the factors whatever B is, and shows that most matrices need no estimate of their condition. */
struct view room_for_sides(struct graph *graph, const struct square_system *s);
void load_sides(struct graph *graph, const struct factorization *f, struct view y);

struct measurement {
    bool is_known; /* not if the call has failed, or its branch is not taken */
    double error;  /* the worst; Inf if a finite column of B, or the last one for an inverse, has
                      overflowed */
    double extra_size; /* at least the 2-norm of the last column of X; or NaN */
};

/* For the X of load_sides. */
struct measurement measure(struct graph *graph, const struct factorization *f,
                           const struct probes *probes, struct view x);

#endif
