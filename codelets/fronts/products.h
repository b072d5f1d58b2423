/* A front's panel as the BLAS takes it. */
#ifndef TEGULA_CODELETS_FRONTS_PRODUCTS_H
#define TEGULA_CODELETS_FRONTS_PRODUCTS_H

#include "codelets/blas.h"
#include "codelets/fronts/steps.h"

/* A factor's triangle, and the rest below it. */
struct block triangle_in(struct block panel, struct front_factor factor);
struct block rest_in(struct block panel, int64_t rest, struct front_factor factor);

/* The products of FORWARD or BACKWARD. */
void substitute_in_front(const struct device *dev, const struct front_work *work,
                         const struct front *front);

/* With those products for the large fronts. */
void sweep_group_by_group(const struct device *dev, const struct front_sweep *sweep);

#endif
