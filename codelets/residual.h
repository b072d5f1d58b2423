/* Y -= A X in double precision, with sums that lose nothing. A plain sum that has met one large
 * term rounds all later ones at that size. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_RESIDUAL_H
#define TEGULA_CODELETS_RESIDUAL_H

#include "codelets/entry.h"

/* A counts as zero outside the region. X and Y are plain. */
struct residual {
    struct region region;
    struct block a, x, y;
};

struct exact_sum {
    double head, tail;
};

ANYWHERE void add_exactly(struct exact_sum *s, double term)
{
    const double sum = s->head + term, added = sum - s->head;
    s->tail += (s->head - (sum - added)) + (term - added);
    s->head = sum;
}

/* Adds every step-th term from `first` up to `end` to the two parts of entry (i, col). */
ANYWHERE void add_exact_terms(const struct residual *r, int64_t i, int64_t col, int64_t first,
                              int64_t end, int64_t step, struct exact_sum sums[2])
{
    const int parts = r->a.precision == COMPLEX_DOUBLE ? 2 : 1;
    const int64_t diagonal = r->region.row + i - r->region.col,
                  strict = r->region.diagonal == WITHOUT_DIAGONAL,
                  across = (r->a.transposed ? 1 : r->a.ld) * parts;
    const double *a = (const double *)r->a.data + i * (r->a.transposed ? r->a.ld : 1) * parts,
                 *x = (const double *)r->x.data + col * r->x.ld * parts;
    if (r->region.uplo == LOWER && diagonal + 1 - strict < end)
        end = diagonal + 1 - strict;
    if (r->region.uplo == UPPER && diagonal + strict > first)
        first += (diagonal + strict - first + step - 1) / step * step;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (int64_t j = first; j < end && parts == 1; j += step)
        add_exactly(&sums[0], a[j * across] * x[j]);
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int64_t j = first; j < end && parts == 2; j += step) {
        const double re = a[j * across], given = a[j * across + 1],
                     im = j == diagonal && r->region.diagonal == REAL_DIAGONAL ? 0
                          : r->a.conjugated                                    ? -given
                                                                               : given;
        add_exactly(&sums[0], re * x[2 * j] - im * x[2 * j + 1]);
        add_exactly(&sums[1], re * x[2 * j + 1] + im * x[2 * j]);
    }
}

ANYWHERE void subtract_sums(const struct residual *r, int64_t i, int64_t col,
                            const struct exact_sum sums[2])
{
    const struct number y = entry_get(&r->y, i, col);
    entry_put(&r->y, i, col,
              number(y.re - sums[0].head - sums[0].tail, y.im - sums[1].head - sums[1].tail));
}

#endif
