/* A sparse matrix's factors, checked. Pivots are sought within each front alone, and those that are
 * zero are replaced. Where refinement cannot make up for that, pivots are delayed to later fronts,
 * and the matrix is factored again.
 *
 * The functions return 0, a positive status of tegula_sparse.h with its cause, or one of these. */
#ifndef TEGULA_ALGORITHMS_DIRECT_FACTORS_H
#define TEGULA_ALGORITHMS_DIRECT_FACTORS_H

#include "algorithms/direct/substitution.h"

enum { CALL_HAS_FAILED = -1, OTHER_PATTERN = -2, NOT_AS_DEFINITE = -3 };

struct factors {
    struct analysis analysis;
    struct fronts fronts;
    struct sparse *matrix; /* a reference to the last one */
    bool is_factored;      /* and unless it is singular, usable */
    int status;            /* of that */
    char cause[160];
    struct sparse_norms norms[2]; /* of A, and of its transpose once that is needed */
    double sizes[SURVEY_SIZES];
    int rounds;   /* of delays, for these values */
    double error; /* of the last solve */
};

static inline double *column_scales(const struct factors *f)
{
    return f->fronts.scales + f->analysis.is_lu * f->fronts.arrangement.forest.order;
}

/* What is known, or wanted, of a Hermitian matrix. */
enum definiteness { ANY_DEFINITENESS, ONLY_POSITIVE, ONLY_NEGATIVE, LIKELY_INDEFINITE };

int factors_compute(struct graph *graph, struct factors *f, struct sparse *a,
                    enum definiteness wanted);

/* These factor again if the tiles are out of the graph's reach. */

/* With `accepts_huge`, a singular matrix's huge X is no failure. X changes only by columns that
 * succeed. */
int factors_solve(struct graph *graph, struct factors *f, int trans, bool accepts_huge,
                  struct view b, struct view x);

/* The details of pivots that tell of A itself, or if that can be had of a matrix within `distance`
 * of it, relative to its norm. A singular A has them too. They last as long as the scope. */
int factors_trusted_pivots(struct graph *graph, struct factors *f, double distance,
                           struct block *details);

void factors_destroy(struct graph *graph, struct factors *f);

#endif
