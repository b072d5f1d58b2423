/* A x = w B x as Lanczos's method sees it: each side scaled by a power of two, to entries near 1.
 */
#ifndef TEGULA_ALGORITHMS_MODES_PENCIL_H
#define TEGULA_ALGORITHMS_MODES_PENCIL_H

#include "algorithms/direct/factors.h"
#include "codelets/sparse_tasks.h"

struct matrix_pair {
    enum precision precision;
    int64_t n;
    struct sparse *a, *b;                /* B may be NULL; and so may A, */
    struct operator_functions functions; /* for the caller's operator */
    bool is_gram;                        /* A stands for A^H A, or for A A^H if that is smaller */
    double of_a, of_b;
};

/* Sets its factors. */
void scale_pair(struct matrix_pair *pair);

/* Y = A X. And B X, as X itself or as a tile of the scope. */
void multiply_by_a(struct graph *graph, const struct matrix_pair *pair, struct view x,
                   struct view y);
struct view times_b(struct graph *graph, const struct matrix_pair *pair, struct view x);

/* A - shift B, with an entry wherever either or the diagonal has one. NULL if the call has failed.
 */
struct sparse *shifted_matrix(struct graph *graph, const struct matrix_pair *pair, double shift);

/* Of the lowest eigenvalue of sign A: one that it is not above, from the diagonal; and by
 * Gershgorin one that it is not below, or minus infinity. */
struct bounds_of_lowest {
    double above, below;
};

struct bounds_of_lowest bound_lowest(struct graph *graph, const struct matrix_pair *pair,
                                     double sign);

#endif
