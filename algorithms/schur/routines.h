/* What include/tegula_schur.h offers, on views with any tiles. A result that is not wanted is
 * NO_INPUT, and `vectors` are the left ones and the right. Each returns when its numbers are known.
 */
#ifndef TEGULA_ALGORITHMS_SCHUR_ROUTINES_H
#define TEGULA_ALGORITHMS_SCHUR_ROUTINES_H

#include "algorithms/schur/form.h"

void gebal(struct graph *graph, char job, struct view a, struct span *range, struct view scale);
void gebak(struct graph *graph, char job, enum side side, struct span range, struct view scale,
           struct view v);
void gehrd(struct graph *graph, struct span range, struct view a, struct view tau);
void unghr(struct graph *graph, struct span range, struct view a, struct view tau);

/* With `multiplies` Z is given. */
void hseqr(struct graph *graph, bool wants_t, bool multiplies, struct span range, struct view h,
           struct eigenvalues values, struct view z);

/* `select` is NULL for all. The position is that of the argument to blame for too little room. */
void trevc(struct graph *graph, const int select[], bool multiplies, struct view t,
           const struct view vectors[2], int mm_position, int64_t *count);

struct conditions {
    bool wants_separation;
    double of_mean, separation;
};

/* `conditions` may be NULL. */
void trsen(struct graph *graph, const int select[], struct view t, struct view q,
           struct eigenvalues values, int64_t *count, struct conditions *conditions);

/* A pair is selected if either of it is. The result lies in the scope's memory, or is NULL. */
bool *selection_with_pairs(struct graph *graph, struct block diagonals, const int select[],
                           int64_t *count);

void trsyl(struct graph *graph, struct view a, bool adjoins_a, struct view b, bool adjoins_b,
           int sign, struct view c, double *scaled_by);

struct selector {
    bool (*selects)(const void *state, struct number eigenvalue); /* NULL for no order */
    const void *state;
};

void gees(struct graph *graph, struct selector selector, struct view a, int64_t *count,
          struct eigenvalues values, struct view z);
void geev(struct graph *graph, struct view a, struct eigenvalues values,
          const struct view vectors[2]);

void sylvester(struct graph *graph, struct view a, struct view b, struct view c);
void lyapunov(struct graph *graph, bool is_discrete, struct view a, struct view c);

void expm(struct graph *graph, struct view a);
void sqrtm(struct graph *graph, struct view a);
void logm(struct graph *graph, struct view a);

#endif
