/* Values that steer algorithms. A scalar is a view of one entry. It is an operand like any other,
 * as of `apply` with ENTRY_MULTIPLY, and stays on the device that computes it. */
#ifndef TEGULA_ALGORITHMS_SCALARS_H
#define TEGULA_ALGORITHMS_SCALARS_H

#include "algorithms/workspace.h"

#include <float.h>

static inline double epsilon_of(enum precision precision)
{
    return is_single(precision) ? FLT_EPSILON : DBL_EPSILON;
}

/* Between this and its reciprocal, a number's rounding error is itself in range. */
static inline double least_safe(enum precision precision)
{
    return is_single(precision) ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON;
}

/* Workspace of one entry: zero, or a value. */
struct view scalar_workspace(struct graph *graph, enum precision precision);
struct view constant(struct graph *graph, enum precision precision, double complex value);

/* A gate that has failed, and forgiven it, if the scalar is zero. */
struct gate gate_on_zero(struct graph *graph, struct view scalar);

/* Waits for the scalar, as fetch_entries does. A routine that needs this in a caller's sequence
 * must say in the header that it blocks; others ask `graph->plan->may_block`. */
bool fetch(struct graph *graph, struct view scalar, double complex *value);

/* The same for some real rows of one length. Returns them one after the other in the scope's
 * memory, or NULL. */
const double *fetch_rows(struct graph *graph, const struct view rows[], int count);

#endif
