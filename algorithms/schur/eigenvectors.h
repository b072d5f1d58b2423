/* The eigenvectors of a Schur form in range, some columns at a time, in LAPACK's format. */
#ifndef TEGULA_ALGORITHMS_SCHUR_EIGENVECTORS_H
#define TEGULA_ALGORITHMS_SCHUR_EIGENVECTORS_H

#include "algorithms/schur/form.h"

struct eigenbasis {
    struct schur s;
    struct block diagonals;
    struct view values; /* a complex column */
};

bool make_eigenbasis(struct graph *graph, struct schur s, struct eigenbasis *basis);

/* Takes the next columns off a range. The right vectors go backward and the left ones forward, so
 * that they need no column of Z that has been taken before, and may overwrite it. */
struct span take_vectors(const struct graph *graph, const struct eigenbasis *basis, enum side side,
                         struct span *rest);

/* Times Z, if there is one. They are workspace, and finite but not normalized. */
struct view eigenvectors_at(struct graph *graph, const struct eigenbasis *basis, enum side side,
                            struct span columns);

/* As NORMALIZATION in codelets/schur/steps.h. */
void normalize_vectors(struct graph *graph, const struct eigenbasis *basis, bool by_largest,
                       struct span columns, struct view v);

#endif
