/* What the pivots of sparse factors tell of the matrix. The statuses are those of factors.h. */
#ifndef TEGULA_ALGORITHMS_DIRECT_INVARIANTS_H
#define TEGULA_ALGORITHMS_DIRECT_INVARIANTS_H

#include "algorithms/direct/factors.h"

enum { POSITIVE_COUNT, NEGATIVE_COUNT, ZERO_COUNT };
int factors_inertia(struct graph *graph, struct factors *f, double distance, int64_t counts[3]);
int factors_logdet(struct graph *graph, struct factors *f, double *logdet, double complex *sign);

#endif
