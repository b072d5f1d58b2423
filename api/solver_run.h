/* One call of a solver's iterations, with its options as they are. */
#ifndef TEGULA_API_SOLVER_RUN_H
#define TEGULA_API_SOLVER_RUN_H

#include "api/solver_settings.h"

/* Sets the report, and the first column that failed, counted from 1, or 0. With NULL for that it
 * only checks the arguments. */
int run_solver(tegula_solver *solver, tegula_matrix *B, tegula_matrix *X, int64_t *failed);

#endif
