/* What include/tegula_pivoting.h offers, on views with any tiles. The lists lie on the host, and
 * count from 1. Each returns when they are known. */
#ifndef TEGULA_ALGORITHMS_PIVOTING_ROUTINES_H
#define TEGULA_ALGORITHMS_PIVOTING_ROUTINES_H

#include "algorithms/algorithms.h"

struct stored_ldl {
    bool hermitian;
    enum uplo uplo;
    struct view a;
    int *pivots;
};

/* Takes its pivots among the first rows. Returns whether none of them is zero. */
bool sytrf(struct graph *graph, enum pivot_rule rule, struct stored_ldl s, int64_t eligible,
           int64_t *done);
void sysv(struct graph *graph, struct stored_ldl s, struct view b);

/* Counted from 0, or -1. Those below need pivots that have none. */
int64_t first_bad_pivot(struct stored_ldl s);
void sytrs(struct graph *graph, struct stored_ldl s, struct view b);
void sycon(struct graph *graph, struct stored_ldl s, double a_norm, struct view rcond);
void syconv(struct graph *graph, bool reverts, struct stored_ldl s, struct view e);
void inertia(struct graph *graph, struct stored_ldl s, int64_t *const counts[3]);

/* On the lower triangle. */
void pstrf(struct graph *graph, struct view a, double tolerance, int order[], int64_t *rank);

/* Returns false if the call has failed. */
bool geqp3(struct graph *graph, struct view a, int order[], struct view tau);
void gelsy(struct graph *graph, struct view a, struct view b, int order[], double rcond,
           int64_t *rank);

#endif
