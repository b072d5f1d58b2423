/* What the kernels of the Schur form are given. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_SCHUR_STEPS_H
#define TEGULA_CODELETS_SCHUR_STEPS_H

#include "codelets/guarded_solve.h"

enum { HESSENBERG_PANEL = 64 };

/* Reduces the first columns of the square A, as LAPACK's lahr2 does, and leaves the others as they
 * were. The rest are set, and lack A's first row: V in full, T, and Y = A V T. */
struct hessenberg_panel {
    struct block a, v, t, y;
};

enum { CHAIN_BULGES = 16, MOST_CHAINS = 4 };

/* One round of a sweep, in which each chain of bulges moves `advance` rows down. A bulge has two
 * shifts, and is three rows behind the one before it. Rows count within the active block. */
struct bulges {
    int order;            /* of that block */
    int count, per_chain; /* of bulges */
    int first_step, advance;
    struct number shifts[MOST_CHAINS * CHAIN_BULGES][2];
};

/* The most rows that a chain touches in a round. Each follows the one before at that distance. */
ANYWHERE int window_of(const struct bulges *b)
{
    return 3 * b->per_chain + b->advance + 1;
}

/* The column of a chain's first bulge when the round begins. That of a new bulge is -1. */
ANYWHERE int head_of(const struct bulges *b, int chain)
{
    return b->first_step - 1 - chain * window_of(b);
}

struct window {
    int start, end; /* it is empty if the chain has no work */
};

ANYWHERE struct window window_at(const struct bulges *b, int chain)
{
    const int tail = head_of(b, chain) - 3 * (b->per_chain - 1), end = tail + window_of(b);
    const bool is_idle = tail > b->order - 3 || head_of(b, chain) + b->advance < 0;
    const struct window w = {is_idle || tail < 0 ? 0 : tail, is_idle          ? 0
                                                             : end < b->order ? end
                                                                              : b->order};
    return w;
}

/* Of memory, for one chain's window and its transformation. */
ANYWHERE int64_t bytes_for_chain(const struct bulges *b, bool has_two_parts)
{
    return 2 * (int64_t)window_of(b) * (window_of(b) | 1) * (has_two_parts ? 16 : 8);
}

/* Multiplies some rows of C by U^H, for each window. Their U's lie side by side, as the chains'. */
struct transformation {
    int count;
    struct beside {
        int start, order; /* of the rows */
        int first, end;   /* of the columns */
    } windows[MOST_CHAINS];
};

/* Ahues and Tisseur's test, of the entry c in a diagonal block [a b; c d] of a Hessenberg matrix.
 * It keeps small eigenvalues accurate. `around` is the size of c's neighbours on its diagonal. */
ANYWHERE bool is_weak_coupling(const struct number block[4], double around, bool is_single)
{
    const double eps = is_single ? FLT_EPSILON : DBL_EPSILON,
                 least = (is_single ? FLT_MIN : DBL_MIN) / eps, c = larger_part(block[2]),
                 d = larger_part(block[3]), diagonal = larger_part(block[0]) + d;
    if (c <= least || c > eps * (diagonal > 0 ? diagonal : around))
        return c <= least;
    const double b = larger_part(block[1]),
                 gap = larger_part(number(block[0].re - block[3].re, block[0].im - block[3].im)),
                 size = fmax(b, c) + fmax(d, gap);
    return b * (c / size) <= fmax(least, eps * d * (gap / size));
}

enum schur_operation { BACK_SUBSTITUTION, NORMALIZATION, SYLVESTER, SQUARE_ROOT };

/* The largest triangles that these take. */
enum { SUBSTITUTION_ROWS = 64, SYLVESTER_ORDER = 32 };

/* The triangles may have 2 x 2 blocks, if they are real. A pair of complex eigenvectors is then two
 * columns of X, which hold the first one's real and imaginary parts.
 *
 * BACK_SUBSTITUTION  finds rows `row` on of the eigenvectors number `col` on. A is those rows'
 * diagonal block, and B the column of those eigenvalues. A vector that would overflow is scaled.
 * NORMALIZATION      gives each such vector the length 1, and makes its largest entry real.
 * SYLVESTER          solves A X + sign X B = X, and reports if it has had to raise a pivot.
 * SQUARE_ROOT        replaces the upper triangle X by its root. */
struct schur_step {
    enum schur_operation operation;
    enum uplo uplo[2]; /* of A and B */
    bool is_discrete;  /* the equation is A X B + sign X = X */
    bool by_largest;   /* a vector's largest |re| + |im| becomes 1 instead */
    int64_t row, col;
    double sign;
    double least;      /* a smaller pivot is raised to this */
    double negligible; /* unless the right-hand side is below this, and the solution then 0 */
    struct block a, b, x;
};

#endif
