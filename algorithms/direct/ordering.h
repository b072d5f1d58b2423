/* Orders of elimination that keep the factors sparse. They come from Scotch. */
#ifndef TEGULA_ALGORITHMS_DIRECT_ORDERING_H
#define TEGULA_ALGORITHMS_DIRECT_ORDERING_H

#include "algorithms/direct/pattern.h"

/* By nested dissection, or else by approximate least fill. */
bool order_vertices(struct graph *graph, const struct adjacency *g, bool dissects, int threads,
                    int32_t order[]);

/* Whether it looks like a large mesh of a solid, for which dissection is known to be the better. */
bool is_like_a_solid(struct graph *graph, const struct adjacency *g);

#endif
