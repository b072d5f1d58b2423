/* Norms, determinants and condition numbers. Each result is a view of one entry. */
#ifndef TEGULA_ALGORITHMS_NORMS_H
#define TEGULA_ALGORITHMS_NORMS_H

#include "algorithms/lu.h"

enum norm { MAX_NORM = 'M', ONE_NORM = 'O', INFINITY_NORM = 'I', FROBENIUS_NORM = 'F' };

/* A matrix given by a region of a view; the rest is its mirror image, or zero. */
struct structured {
    struct view view;
    struct region region;
    bool mirrored;
};

static inline struct structured whole_matrix(struct view a)
{
    return (struct structured){a, {.uplo = GENERAL}, false};
}

static inline struct structured diagonal_matrix(struct view a)
{
    return (struct structured){a, region_of(GENERAL, ONLY_DIAGONAL), false};
}

/* Given by its lower triangle. */
static inline struct structured hermitian_matrix(struct view a)
{
    return (struct structured){a, region_of(LOWER, REAL_DIAGONAL), true};
}

static inline struct structured transposed_matrix(struct structured a)
{
    return (struct structured){transpose(a.view), region_of(flip(a.region.uplo), a.region.diagonal),
                               a.mirrored};
}

void norm(struct graph *graph, enum norm which, struct structured a, struct view result);

/* A scalar: the power of two that brings the largest entry near 1, or 0 if that is not finite. */
struct view unit_factor_of(struct graph *graph, struct structured a);

/* Fetches how many entries of a real column are at most the bound. */
bool count_up_to(struct graph *graph, struct view values, double bound, int64_t *count);

/* The place of the largest entry, counted from 0. */
void argmax(struct graph *graph, struct view a, struct view row, struct view col);

/* Accumulators for `count` columns, and the one that reduces each column by `kind` and then the
 * columns by `across`, added to `total`. */
struct view accumulators(struct graph *graph, int64_t count, int64_t per_tile);
void reduce(struct graph *graph, enum reduction_kind kind, enum reduction_kind across,
            struct structured a, struct view total);

/* Only the first half: each column of the region is added to its own accumulator, or to a new one.
 */
void reduce_columns(struct graph *graph, enum reduction_kind kind, struct view a,
                    struct region region, struct view sums);
struct view column_accumulators(struct graph *graph, enum reduction_kind kind, struct structured a);

/* One word of a single accumulator. */
static inline struct view word_of(struct view total, int word)
{
    return rows_at(total, span(word, word + 1));
}

/* The logarithm of the modulus of the determinant, from Cholesky's L or from LU, and its sign. */
void cholesky_log_determinant(struct graph *graph, struct view l, struct view result);
void lu_log_determinant(struct graph *graph, struct view a, const struct lu *lu, struct view result,
                        struct view sign);

/* Estimates of 1 / (|A| |A^-1|) in the one or the infinity norm, from A's factors and norm. gecon's
 * `lu` may be NULL after partial pivoting. */
void pocon(struct graph *graph, struct view l, double a_norm, struct view rcond);
void gecon(struct graph *graph, enum norm which, struct view a, const struct lu *lu, double a_norm,
           struct view rcond);
void trcon(struct graph *graph, enum norm which, enum uplo uplo, enum diag diag, struct view a,
           struct view rcond);

/* The same in the one norm, for a function that sets X = A^-1 X, or A^-H X. */
typedef void solver(struct graph *graph, const void *state, bool adjoint_a, struct view x);
void rcond_by_solves(struct graph *graph, struct view factors, solver *solve_by, const void *state,
                     double a_norm, struct view rcond);

#endif
