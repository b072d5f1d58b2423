/* A x = w x or A x = w B x, and its solution */
#ifndef TEGULA_CLI_EIGENPROBLEM_H
#define TEGULA_CLI_EIGENPROBLEM_H

#include "cli/ranks.h"
#include "cli/report.h"
#include "cli/sparse.h"

#include <tegula.h>

struct eigenproblem {
    struct dense a, b;       /* both real or both complex */
    struct sparse sparse[2]; /* in their places, if they have only their sizes */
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

/* The same for a sparse A or pair, if the first says that its range suits. An A alone that is not
 * Hermitian `is_refused`, without a complaint. */
bool are_few_at_an_end(const struct eigenproblem *e, int64_t order);
int solve_for_modes(struct eigenproblem *e, bool *is_refused);

bool measure_eigen_errors(const struct eigenproblem *e, struct decomposition_errors *errors,
                          struct problem *problem);

#endif
