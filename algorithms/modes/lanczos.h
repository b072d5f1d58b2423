/* Block Lanczos with full reorthogonalization and thick restarts (Wu and Simon, 2000), on A or on
 * (A - shift B)^-1 B. The functions return a status as those of factors.h do. */
#ifndef TEGULA_ALGORITHMS_MODES_LANCZOS_H
#define TEGULA_ALGORITHMS_MODES_LANCZOS_H

#include "algorithms/modes/pencil.h"

struct ritz_pair {
    double theta, value; /* of the operator, and of the pencil */
    double rank;         /* the lower, the more it is wanted */
    int64_t column;
};

struct lanczos {
    struct graph *graph;
    const struct matrix_pair *pair;
    struct factors *factors; /* of A - shift B, or NULL */
    double shift;
    tegula_which which;
    double target, tolerance;

    int64_t block, capacity;
    struct view basis;
    int64_t size, pending; /* its columns that have been multiplied, and those after them */
    int64_t steps;
    uint64_t seed;
    double largest;         /* theta so far */
    double complex *h, *y;  /* the operator in the basis, and its eigenvectors */
    struct ritz_pair *ritz; /* by rank */
};

/* Makes room in the scope, for so many pairs and one more. The members before `block` must be set.
 */
bool lanczos_open(struct lanczos *l, int64_t count);

/* Keeps so many converged pairs, and goes on from new random vectors. */
int lanczos_renew(struct lanczos *l, int64_t kept);

/* Until the first `count` pairs have converged, or all that there are. It is TEGULA_NOT_CONVERGED
 * at the first restart after that many steps in all, and can then go on. */
int lanczos_run(struct lanczos *l, int64_t count, int64_t most_steps);

/* Renews it for as long as that brings better pairs, which a block misses of a value that is
 * repeated more often than it is wide. */
int lanczos_search_further(struct lanczos *l, int64_t count, int64_t most_steps);

/* Ranks that differ by less may be of one value. */
double lanczos_tie(const struct lanczos *l, int64_t count);

/* The first Ritz vectors. With factors they are multiplied once more, which clears them of B's null
 * space. */
int lanczos_vectors(struct lanczos *l, struct view x);

#endif
