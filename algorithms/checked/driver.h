/* The solve that checks its answer, and mends it or fails. */
#ifndef TEGULA_ALGORITHMS_CHECKED_DRIVER_H
#define TEGULA_ALGORITHMS_CHECKED_DRIVER_H

#include "algorithms/checked/system.h"

/* Overwrites B with the solution, or without a B sets F to the inverse. It blocks. */
tegula_solve_report solve_checked(struct graph *graph, const struct square_system *s);

#endif
