/* A column for each row, such that the product of those entries is about the largest (Duff and
 * Koster, 2001). */
#ifndef TEGULA_ALGORITHMS_DIRECT_MATCHING_H
#define TEGULA_ALGORITHMS_DIRECT_MATCHING_H

#include "algorithms/direct/pattern.h"

/* It also sets the scales that make those entries about 1 and none larger, unless they would be out
 * of range. Returns a row that no matching can serve with all before it, counted from 1; or 0. */
int32_t match_rows(struct graph *graph, const struct whole_rows *a, int32_t matched[],
                   double of_rows[], double of_cols[]);

#endif
