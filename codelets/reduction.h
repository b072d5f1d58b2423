/* Reductions of each column of a block to an accumulator. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_REDUCTION_H
#define TEGULA_CODELETS_REDUCTION_H

#include "codelets/entry.h"

/* What the three words of an accumulator hold. All zeros stand for no entries. */
enum reduction_kind {
    LARGEST, /* the largest modulus, or NaN; its row and its column, counted from 1 */
    SUM,     /* the sum of the moduli */
    SIZES,   /* the largest real or imaginary part, where NaN is left out; the sum of the moduli */
    SQUARES, /* the sums of the squares of middling, large and small parts, the last two scaled */
    DETERMINANT, /* the sum of the logarithms of the moduli; an angle; a count of changes of sign */
    SWAPS,       /* of pivots: the same, with a change of sign for each interchange */
    PRODUCT,     /* the two parts of the sum of the conjugates times the entries of `other` */
};

enum { ACCUMULATOR_WORDS = 3 };

struct accumulator {
    double word[ACCUMULATOR_WORDS];
};

/* Blue's bounds and scale for sums of squares that neither overflow nor underflow. */
#define LARGE_PART 0x1p486
#define SMALL_PART 0x1p-511
#define SQUARES_SCALE 0x1p538

struct reduction {
    enum reduction_kind kind;
    struct region region;
    bool merges; /* each row of `in` is an accumulator, and they all go into one */
    struct block in;
    struct block out; /* in double precision, an accumulator per column; they are added to */
    struct block other;
};

ANYWHERE struct accumulator accumulator(double first, double second, double third)
{
    const struct accumulator a = {{first, second, third}};
    return a;
}

/* NaN beats all numbers, and among equals the first in column-major order wins. */
ANYWHERE bool beats(struct accumulator a, struct accumulator b)
{
    const bool a_is_nan = a.word[0] != a.word[0], b_is_nan = b.word[0] != b.word[0];
    if (a_is_nan != b_is_nan)
        return a_is_nan;
    if (!a_is_nan && a.word[0] != b.word[0])
        return a.word[0] > b.word[0];
    if (a.word[1] == 0 || b.word[1] == 0)
        return b.word[1] == 0;
    return a.word[2] != b.word[2] ? a.word[2] < b.word[2] : a.word[1] < b.word[1];
}

ANYWHERE struct accumulator combined(enum reduction_kind kind, struct accumulator a,
                                     struct accumulator b)
{
    if (kind == LARGEST)
        return beats(a, b) ? a : b;
    if (kind == SIZES)
        return accumulator(a.word[0] < b.word[0] ? b.word[0] : a.word[0], a.word[1] + b.word[1], 0);
    return accumulator(a.word[0] + b.word[0], a.word[1] + b.word[1], a.word[2] + b.word[2]);
}

ANYWHERE struct accumulator square_of(double x)
{
    if (fabs(x) > LARGE_PART)
        return accumulator(0, x / SQUARES_SCALE * (x / SQUARES_SCALE), 0);
    if (fabs(x) < SMALL_PART)
        return accumulator(0, 0, x * SQUARES_SCALE * (x * SQUARES_SCALE));
    return accumulator(x * x, 0, 0);
}

ANYWHERE struct accumulator squares_of(struct number z)
{
    return z.im == 0 ? square_of(z.re) : combined(SQUARES, square_of(z.re), square_of(z.im));
}

ANYWHERE struct accumulator sizes_of(struct number z)
{
    return accumulator(fmax(0.0, fmax(fabs(z.re), fabs(z.im))), modulus(z), 0);
}

ANYWHERE double root_of_squares(struct accumulator a)
{
    if (a.word[0] != a.word[0])
        return a.word[0];
    return hypot(hypot(sqrt(a.word[0]), sqrt(a.word[2]) / SQUARES_SCALE),
                 sqrt(a.word[1]) * SQUARES_SCALE);
}

ANYWHERE struct accumulator accumulator_in(const struct block *a, int64_t j)
{
    return accumulator(entry_get(a, 0, j).re, entry_get(a, 1, j).re, entry_get(a, 2, j).re);
}

ANYWHERE struct accumulator contribution(const struct reduction *r, int64_t i, int64_t j)
{
    if (r->merges)
        return accumulator(entry_get(&r->in, i, 0).re, entry_get(&r->in, i, 1).re,
                           entry_get(&r->in, i, 2).re);
    if (!is_in_region(&r->region, i, j))
        return accumulator(0, 0, 0);
    const struct number z = as_region_says(&r->region, i, j, entry_get(&r->in, i, j));
    const double row = (double)(r->region.row + i + 1);
    switch (r->kind) {
    case LARGEST:
        return accumulator(modulus(z), row, (double)(r->region.col + j + 1));
    case SUM:
        return accumulator(modulus(z), 0, 0);
    case SIZES:
        return sizes_of(z);
    case SQUARES:
        return squares_of(z);
    case PRODUCT: {
        const struct number term = product_of(conjugate_of(z), entry_get(&r->other, i, j));
        return accumulator(term.re, term.im, 0);
    }
    case DETERMINANT:
        return accumulator(log(modulus(z)),
                           z.im == 0 ? 0 : atan(z.im / fabs(z.re)) * (z.re < 0 ? -1 : 1), z.re < 0);
    default:
        return accumulator(0, 0, z.re != row);
    }
}

ANYWHERE void accumulate(const struct reduction *r, int64_t j, struct accumulator a)
{
    a = combined(r->kind, accumulator_in(&r->out, j), a);
    for (int w = 0; w < ACCUMULATOR_WORDS; w++)
        entry_put(&r->out, w, j, number(a.word[w], 0));
}

#endif
