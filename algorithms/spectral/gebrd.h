/* A = Q B P^H for a tall or square A and a real upper bidiagonal B. A wide A is all this on the
 * adjoint */
#ifndef TEGULA_ALGORITHMS_SPECTRAL_GEBRD_H
#define TEGULA_ALGORITHMS_SPECTRAL_GEBRD_H

#include "algorithms/qr.h"
#include "algorithms/spectral/divide_and_conquer.h"
#include "algorithms/spectral/two_stages.h"

/* Q or P. That of a tall A begins with a QR factorization's, which has no storage otherwise. */
struct bidiagonal_q {
    struct view reflectors;
    struct qr qr;
    struct two_stage_q square;
};

struct bidiagonal_factors {
    struct bidiagonal_q q, p;
};

/* Workspace of the caller's scope. A tall A, which must last as long, is where its QR will lie. */
struct bidiagonal_factors make_bidiagonal_factors(struct graph *graph, struct view a,
                                                  struct sides wanted);

/* What is left to reduce of A times `factor`: the part `uplo` of a square, times a scalar. A tall A
 * gets its QR factorization for that. */
struct scaled_square {
    enum uplo uplo;
    struct view view, factor;
};
struct scaled_square square_of_matrix(struct graph *graph, struct view a, struct view factor,
                                      const struct bidiagonal_q *q);

/* Of such a square, whose norm is near 1 and which it only reads. Returns B as bidiagonal_values
 * takes it. */
struct view gebrd_square(struct graph *graph, struct scaled_square a,
                         const struct bidiagonal_factors *f);

/* Of A as it is, which is only read. Fails if that is not finite. */
struct bidiagonal_factors gebrd(struct graph *graph, struct view a, struct view d, struct view e,
                                bool keeps_factors);

static inline int64_t order_of_q(const struct bidiagonal_q *q)
{
    return q->reflectors.storage ? q->reflectors.rows : q->square.sweeps.rows;
}

/* C = op(Q) C or C op(Q); and Q's first columns. */
void unmbr(struct graph *graph, enum side side, bool adjoint_q, const struct bidiagonal_q *q,
           struct view c);
void ungbr(struct graph *graph, const struct bidiagonal_q *q, struct view c);

/* C = Q [Z 0; 0 I], for a Z from vector_workspace, which is destroyed. */
void complete_vectors(struct graph *graph, const struct bidiagonal_q *q, struct view z,
                      struct view c);

#endif
