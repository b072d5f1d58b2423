/* A = U diag(S) V^H, in economy size */
#ifndef TEGULA_CLI_SINGULAR_H
#define TEGULA_CLI_SINGULAR_H

#include "cli/ranks.h"
#include "cli/report.h"

struct singular_problem {
    struct dense a;
    bool single, with_vectors;
    struct grid grid;
    struct dense values, u, v;
    struct effort effort;
};

/* As solve_eigenproblem. */
int solve_singular_problem(struct singular_problem *p, int status);

bool measure_singular_errors(const struct singular_problem *p, struct decomposition_errors *errors,
                             struct problem *problem);

#endif
