/* The sizes of a matrix's columns, and factors that keep them in range. Each result is a row of
 * doubles in the caller's scope, which ENTRY_MULTIPLY and ENTRY_DIVIDE take. */
#ifndef TEGULA_ALGORITHMS_SCALING_H
#define TEGULA_ALGORITHMS_SCALING_H

#include "algorithms/norms.h"

/* A column has a NaN just if its sum is NaN, and otherwise an Inf just if its largest part is. */
struct column_sizes {
    struct view largest, sum;
};

struct column_sizes column_sizes(struct graph *graph, struct structured a);

/* In the 2-norm, and in one tile. */
struct view column_lengths(struct graph *graph, struct structured a);

/* Makes each size the power of two that brings it near 1, as far as the precision allows; or with
 * a `root` of 2, the one whose square does. */
void to_balancing_factors(struct graph *graph, enum precision precision, int root,
                          struct view sizes);

/* After a least-squares problem whose A was multiplied by a scalar, and B by a row: divides the
 * scalar out of B's first rows, which are X, and the row out of all. */
void unscale_solution(struct graph *graph, struct view a_factor, struct view b_factors,
                      int64_t x_rows, struct view b);

/* Scales the vectors that might overflow or vanish in a reflection from that side, which are the
 * columns or the rows; and undoes that on a part of them. */
struct rescaled {
    struct view vectors, factors;
};

struct rescaled rescale_extremes(struct graph *graph, enum side side, struct view c);
void undo_rescaling(struct graph *graph, enum uplo uplo, struct rescaled c);

#endif
