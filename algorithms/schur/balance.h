/* B = D^-1 P^T A P D, where P isolates what eigenvalues it can, and D brings the norms of each row
 * and its column together. */
#ifndef TEGULA_ALGORITHMS_SCHUR_BALANCE_H
#define TEGULA_ALGORITHMS_SCHUR_BALANCE_H

#include "algorithms/schur/form.h"

struct balance {
    struct span range;           /* of the rows that are not isolated */
    struct view pivots, factors; /* columns for all rows; NO_INPUT if there is no P, or no D */
};

/* With LAPACK's job, on a finite matrix. `scale` gets P and D in LAPACK's format, or is NO_INPUT;
 * then a D that would change little is left out. The result is workspace of the caller's scope. */
bool balance_by(struct graph *graph, char job, struct view a, struct view scale, struct balance *b);

/* From B's vectors to A's. */
void unbalance(struct graph *graph, const struct balance *b, enum side side, struct view v);

#endif
