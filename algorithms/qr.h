/* QR factorizations and least squares. LQ is all of this on the adjoint. */
#ifndef TEGULA_ALGORITHMS_QR_H
#define TEGULA_ALGORITHMS_QR_H

#include "algorithms/algorithms.h"

/* Each step cuts its panel into domains, factors each, and joins their triangles along a tree. */
struct reduction_tree {
    int64_t domain;     /* in tiles */
    bool binary;        /* or else flat */
    int64_t interleave; /* if positive, the tiles are dealt to this many domains in turn */
};

/* A domain is factored as one block, whose padded height LAPACK counts in an int. */
enum { HIGHEST_DOMAIN = INT32_MAX - 3 };

/* One domain gives LAPACK's format. */
#define ONE_DOMAIN ((struct reduction_tree){INT32_MAX, false, 0})

/* What a factorization keeps beside the reflectors in A. */
struct qr {
    struct reduction_tree tree;
    int64_t nb, height; /* the width of a panel; the rows of a domain, or of one of its tiles if
                           they interleave */
    struct view t;      /* a column of tiles per step, with a tile for each of its eliminations */
};

struct reduction_tree choose_tree(const struct graph *graph, struct view a);

/* T is workspace of the caller's scope. geqrf is the two steps after it; they, and all that
 * follows, need a matrix whose norm is far from the ends of the range. */
struct qr geqrf(struct graph *graph, struct view a, struct reduction_tree tree);
struct qr make_qr(struct graph *graph, struct view a, struct reduction_tree tree);
void geqrf_into(struct graph *graph, struct view a, const struct qr *qr);

/* One panel, which is not wide, and its T. blas_geqrt says what is negligible. */
void factor_panel(struct graph *graph, double negligible, struct view panel, struct view t);

/* C = Q C or Q^H C, and the same from the right. */
void unmqr(struct graph *graph, enum side side, bool adjoint_q, struct view a, const struct qr *qr,
           struct view c);

/* Q's first columns. */
void ungqr(struct graph *graph, struct view a, const struct qr *qr, struct view q);

/* Those three in LAPACK's format, with a column tau. The last overwrites the reflectors. */
void geqrf_with_tau(struct graph *graph, struct view a, struct view tau);
void unmqr_with_tau(struct graph *graph, enum side side, bool adjoint_q, struct view a,
                    struct view tau, struct view c);
void ungqr_with_tau(struct graph *graph, struct view a, struct view tau);

/* From the side data of one domain. */
void extract_tau(struct graph *graph, const struct qr *qr, struct view tau);

/* The side data of such reflectors, as workspace of the caller's scope. */
struct qr qr_from_tau(struct graph *graph, struct view a, struct view tau);

/* For a tall A: the least-squares solution of A X = B, or the shortest one of A^H X = B. B has as
 * many rows as A. The first needs A factored; the second factors it, scaling as LAPACK does. */
void geqrs(struct graph *graph, bool shortest, struct view a, const struct qr *qr, struct view b);
void gels(struct graph *graph, bool shortest, struct view a, struct reduction_tree tree,
          struct view b);

/* A = Q R for a tall A, which Q overwrites. */
void orthogonalize(struct graph *graph, struct view a, struct view r);

#endif
