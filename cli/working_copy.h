/* An array in the working precision for the library to overwrite, and the matrix around it */
#ifndef TEGULA_CLI_WORKING_COPY_H
#define TEGULA_CLI_WORKING_COPY_H

#include "cli/dense.h"
#include "cli/ranks.h"

#include <tegula.h>

/* Its owner sets the members before `values`. Ranks other than 0 have no values. */
struct working_copy {
    int64_t rows, cols;
    bool single, is_complex;
    void *values;
    tegula_matrix *matrix;
    int64_t tiles; /* its mb: 0, or what they are for */
    bool borrows;  /* its values */

    /* If this is divided among the ranks, the entries come from it. Only rank 0 knows the rest. */
    struct dense source;
    const int *exponents[2];
    bool stays_divided; /* so it has no values, and is not brought back */
};

/* Zeros, with `from` at their top unless that is NULL. Either list of exponents of two may be NULL.
 */
bool copy_in(struct working_copy *to, const struct dense *from, const int row_exponents[],
             const int col_exponents[], struct problem *problem);

/* The same for an array that the library may use itself: in double precision it makes no copy. */
bool copy_or_borrow(struct working_copy *to, const struct dense *from, struct problem *problem);
void copy_out(const struct working_copy *from, const int row_exponents[], struct dense *to);

/* These two return the library's status. With several ranks the matrix is a distributed copy, like
 * `model` if there is one. */
int copy_wrap(struct working_copy *c, struct grid grid, const tegula_matrix *model);
int copy_bring_back(struct working_copy *c);

/* Collective. The entries of a copy that stays divided, or their adjoint. Returns the library's
 * status. */
int copy_to_parts(const struct working_copy *c, bool adjoint, struct dense *to);

void copy_discard(struct working_copy *c);

#endif
