/* Blocks of Householder reflectors, Q = I - V T V^H, with V below the diagonal of its view. */
#ifndef TEGULA_ALGORITHMS_REFLECTORS_H
#define TEGULA_ALGORITHMS_REFLECTORS_H

#include "algorithms/algorithms.h"

/* C = Q C or Q^H C, for a V in one column of tiles, on the `cyclic` rows of both. */
void apply_reflectors(struct graph *graph, bool adjoint_q, struct view v, struct cyclic_rows cyclic,
                      struct view t, struct view c);

/* The same for several panels at once, in deep products. Their T's lie side by side. */
void apply_joined_panels(struct graph *graph, bool adjoint_q, struct view v, struct view of_each,
                         struct view c);

#endif
