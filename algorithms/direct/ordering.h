/* Orders of elimination that keep the factors sparse. They come from Scotch. */
#ifndef TEGULA_ALGORITHMS_DIRECT_ORDERING_H
#define TEGULA_ALGORITHMS_DIRECT_ORDERING_H

#include "algorithms/direct/pattern.h"

/* Approximate least fill; or nested dissection, by separators of either kind. */
enum ordering { LEAST_FILL, LEVEL_SETS, MULTILEVEL };

bool order_vertices(struct graph *graph, const struct adjacency *g, enum ordering how, int threads,
                    int32_t order[]);

/* Dissection if it looks like a large mesh of a solid, for which that is known to be the better;
 * or, `on_surfaces`, like any large mesh. */
enum ordering likeliest_ordering(struct graph *graph, const struct adjacency *g, bool on_surfaces);

#endif
