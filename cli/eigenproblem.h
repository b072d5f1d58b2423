/* A x = w x or A x = w B x, and its solution */
#ifndef TEGULA_CLI_EIGENPROBLEM_H
#define TEGULA_CLI_EIGENPROBLEM_H

#include "cli/ranks.h"
#include "cli/report.h"

#include <tegula.h>

struct eigenproblem {
    struct dense a, b; /* both real or both complex */
    bool has_b, single, with_vectors, is_unsymmetric;
    tegula_range range;
    double low, high;
    int64_t first, last;
    struct grid grid;
    struct dense values, vectors;
    struct effort effort;
};

/* All ranks call it, and get rank 0's sizes and options, or its `status` if that is a failure.
 * Returns an exit status, having said what went wrong. */
int solve_eigenproblem(struct eigenproblem *e, int status);

/* The same in one process. The values are complex, and ascend by their real parts, which a range
 * selects by. A becomes complex too. */
int solve_unsymmetric(struct eigenproblem *e);

bool measure_eigen_errors(const struct eigenproblem *e, struct decomposition_errors *errors,
                          struct problem *problem);

#endif
