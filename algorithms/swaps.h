/* Row interchanges, on columns of tiles that may be spread over ranks. */
#ifndef TEGULA_ALGORITHMS_SWAPS_H
#define TEGULA_ALGORITHMS_SWAPS_H

#include "codelets/tasks.h"

/* Applies pivots from number `first` on to A, whose top is row `origin` of their matrix. Where a
 * column is spread over ranks, no pivot may point upwards. */
void swap_rows(struct graph *graph, bool backward, struct view pivots, int64_t first,
               int64_t origin, struct view a);

#endif
