/* C = alpha A B + beta C, for an A with columns. The factorizations, the solves and the BLAS submit
 * all their products here, where large ones in double precision may go to 8-bit integers. */
#ifndef TEGULA_ALGORITHMS_UPDATE_H
#define TEGULA_ALGORITHMS_UPDATE_H

#include "codelets/tasks.h"

void update(struct graph *graph, double complex alpha, struct view a, struct view b,
            double complex beta, struct view c);

/* The same on a triangle of C, where B is A^H, or A^T if not `hermitian`. */
void update_triangle(struct graph *graph, bool hermitian, enum uplo uplo, double complex alpha,
                     struct view a, double complex beta, struct view c);

/* Cholesky's C -= L L^H, on the first columns of that lower triangle. Its error need only be small
 * against the norms of L's rows. */
void update_by_cholesky(struct graph *graph, struct view l, struct view c);

/* An A that serves several products, and so is converted once. It lasts as long as its scope, in
 * which A must not change. */
struct multiplier {
    struct view a;
    const struct planes_of_factor *planes; /* for each run of terms; NULL in floating point */
};

/* Its products are for the columns of C, one tile after another. */
struct multiplier multiplier_for(struct graph *graph, struct view a, struct view c);
void update_by(struct graph *graph, double complex alpha, const struct multiplier *a, struct view b,
               double complex beta, struct view c);

/* How many of the first columns of a trailing matrix are updated tile by tile, after a step of that
 * width. The next one waits only for those. The others are quicker if they are joined. */
int64_t apart_columns(const struct graph *graph, int64_t width, struct view c);

#endif
