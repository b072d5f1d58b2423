/* Powers of two for a sparse matrix's rows and columns, which bring its entries near 1. */
#ifndef TEGULA_ALGORITHMS_DIRECT_SCALING_H
#define TEGULA_ALGORITHMS_DIRECT_SCALING_H

#include "algorithms/direct/pattern.h"

/* For a matrix that may be definite, both of whose lists are the same. */
void scale_by_diagonal(int threads, const struct whole_rows *a, const struct pattern *pattern,
                       double scales[]);

/* Ruiz's iteration, from the scales that are given. The two lists are the same one for a symmetric
 * A. Returns the first row that has only zeros, counted from 1; minus such a column; or 0. */
int32_t equilibrate_rows(struct graph *graph, const struct whole_rows *a, double of_rows[],
                         double of_cols[]);

#endif
