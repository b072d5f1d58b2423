/* Work on single entries, in double complex arithmetic whatever the precision. Such work is bound
 * by memory, so one definition serves all precisions and, being C and CUDA C++, both devices. */
#ifndef TEGULA_CODELETS_ENTRY_H
#define TEGULA_CODELETS_ENTRY_H

#include "codelets/block.h"

#include <float.h>
#include <math.h>

struct number {
    double re, im;
};

ANYWHERE struct number number(double re, double im)
{
    const struct number z = {re, im};
    return z;
}

ANYWHERE int64_t entry_index(const struct block *a, int64_t i, int64_t j)
{
    return a->transposed ? j + i * a->ld : i + j * a->ld;
}

ANYWHERE struct number entry_get(const struct block *a, int64_t i, int64_t j)
{
    const int64_t k = entry_index(a, i, j);
    const float *s = (const float *)a->data;
    const double *d = (const double *)a->data;
    switch (a->precision) {
    case FLOAT:
        return number(s[k], 0);
    case COMPLEX_FLOAT:
        return number(s[2 * k], a->conjugated ? -s[2 * k + 1] : s[2 * k + 1]);
    case COMPLEX_DOUBLE:
        return number(d[2 * k], a->conjugated ? -d[2 * k + 1] : d[2 * k + 1]);
    case INTEGER:
        return number(((const int32_t *)a->data)[k], 0);
    case INTEGER64:
        return number((double)((const int64_t *)a->data)[k], 0);
    default:
        return number(d[k], 0);
    }
}

ANYWHERE void entry_put(const struct block *a, int64_t i, int64_t j, struct number z)
{
    const int64_t k = entry_index(a, i, j);
    const double im = a->conjugated ? -z.im : z.im;
    float *s = (float *)a->data;
    double *d = (double *)a->data;
    switch (a->precision) {
    case FLOAT:
        s[k] = (float)z.re;
        break;
    case COMPLEX_FLOAT:
        s[2 * k] = (float)z.re;
        s[2 * k + 1] = (float)im;
        break;
    case COMPLEX_DOUBLE:
        d[2 * k] = z.re;
        d[2 * k + 1] = im;
        break;
    case INTEGER:
        ((int32_t *)a->data)[k] = (int32_t)z.re;
        break;
    case INTEGER64:
        ((int64_t *)a->data)[k] = (int64_t)z.re;
        break;
    default:
        d[k] = z.re;
    }
}

/* A real factor scales each part alone, so that Inf makes no NaN, and a factor of zero gives zero.
 */
ANYWHERE struct number scaled(struct number alpha, struct number x)
{
    if (alpha.im == 0)
        return alpha.re == 0 ? number(0, 0) : number(alpha.re * x.re, alpha.re * x.im);
    return number(alpha.re * x.re - alpha.im * x.im, alpha.re * x.im + alpha.im * x.re);
}

ANYWHERE double modulus(struct number z)
{
#ifndef __CUDA_ARCH__ /* a core's hypot takes ten times as long */
    const double square = z.re * z.re + z.im * z.im;
    if (z.im != 0 && square > 0x1p-900 && square < 0x1p900)
        return sqrt(square);
#endif
    return z.im == 0 ? fabs(z.re) : z.re != z.re || z.im != z.im ? z.re + z.im : hypot(z.re, z.im);
}

ANYWHERE double square_modulus(struct number z)
{
    return z.re * z.re + z.im * z.im;
}

ANYWHERE struct number conjugate_of(struct number z)
{
    return number(z.re, -z.im);
}

ANYWHERE struct number plus(struct number a, struct number b)
{
    return number(a.re + b.re, a.im + b.im);
}

ANYWHERE struct number real_times(double a, struct number z)
{
    return number(a * z.re, a * z.im);
}

ANYWHERE struct number product_of(struct number a, struct number b)
{
    if (a.im == 0 && b.im == 0)
        return number(a.re * b.re, 0);
    return number(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* x - a b */
ANYWHERE struct number less_product(struct number x, struct number a, struct number b)
{
    if (a.im == 0 && b.im == 0)
        return number(x.re - a.re * b.re, x.im);
    return number(x.re - (a.re * b.re - a.im * b.im), x.im - (a.re * b.im + a.im * b.re));
}

/* It is out of range only if the result is: both are first brought near 1. */
ANYWHERE struct number quotient(struct number a, struct number b)
{
    if (b.im == 0)
        return number(a.re / b.re, a.im == 0 ? 0 : a.im / b.re);
    const double a_size = fmax(fabs(a.re), fabs(a.im)), b_size = fmax(fabs(b.re), fabs(b.im));
    const int up = a_size > 0 && a_size < INFINITY ? ilogb(a_size) : 0,
              down = b_size < INFINITY ? ilogb(b_size) : 0;
    const struct number x = number(ldexp(a.re, -up), ldexp(a.im, -up)),
                        y = number(ldexp(b.re, -down), ldexp(b.im, -down));
    const double square = y.re * y.re + y.im * y.im;
    return number(ldexp((x.re * y.re + x.im * y.im) / square, up - down),
                  ldexp((x.im * y.re - x.re * y.im) / square, up - down));
}

ANYWHERE double largest_number(enum precision precision)
{
    return precision == FLOAT || precision == COMPLEX_FLOAT ? FLT_MAX : DBL_MAX;
}

/* Room for growth in LU, and for the sum of a million entries. */
#define HEADROOM 0x1p20

ANYWHERE bool is_huge(struct number z, enum precision precision)
{
    return fabs(z.re) + fabs(z.im) > largest_number(precision) / HEADROOM;
}

/* Whether its reciprocal would be out of range, or near that. */
ANYWHERE bool is_extreme(struct number z, enum precision precision)
{
    const double most = largest_number(precision) / 16, size = fabs(z.re) + fabs(z.im);
    return size > most || (size > 0 && size * most < 1);
}

/* Column j of a lower triangle's inverse, from the diagonal down. It multiplies by none of the
 * zeros above, so a NaN reaches only what depends on it. */
ANYWHERE void invert_column(const struct block *l, enum diag diag, const struct block *inverse,
                            int64_t j)
{
    for (int64_t i = j; i < l->rows; i++) {
        struct number x = number(i == j, 0);
        for (int64_t k = j; k < i; k++)
            x = less_product(x, entry_get(l, i, k), entry_get(inverse, k, j));
        entry_put(inverse, i, j, diag == UNIT ? x : quotient(x, entry_get(l, i, i)));
    }
}

enum on_diagonal { WITH_DIAGONAL, WITHOUT_DIAGONAL, ONLY_DIAGONAL, REAL_DIAGONAL, UNIT_DIAGONAL };

/* The entries of a block that an operation takes, and how it takes those on the diagonal. */
struct region {
    enum uplo uplo;
    enum on_diagonal diagonal;
    int64_t row, col; /* of the block's first entry, in the whole matrix */
};

ANYWHERE bool is_on_diagonal(const struct region *r, int64_t i, int64_t j)
{
    return r->row + i == r->col + j;
}

ANYWHERE bool is_in_region(const struct region *r, int64_t i, int64_t j)
{
    const int64_t below = r->row + i - (r->col + j);
    if (below == 0)
        return r->diagonal != WITHOUT_DIAGONAL;
    return r->diagonal != ONLY_DIAGONAL && r->uplo != (below > 0 ? UPPER : LOWER);
}

ANYWHERE struct number as_region_says(const struct region *r, int64_t i, int64_t j, struct number z)
{
    if (r->diagonal < REAL_DIAGONAL || !is_on_diagonal(r, i, j))
        return z;
    return number(r->diagonal == UNIT_DIAGONAL ? 1 : z.re, 0);
}

enum defect { NOT_POSITIVE, ZERO, NOT_ZERO, NO_DEFECT };

/* Finds the first diagonal entry of `a` with the defect, and reports it as LAPACK's info. */
struct diagonal_check {
    enum defect defect;
    struct block a;
    int64_t offset;  /* of `a` along the diagonal of the whole matrix */
    const int *hint; /* NULL, or an info for `a` that lies on the same device */
};

ANYWHERE bool is_defective(const struct diagonal_check *check, int64_t k)
{
    const struct number z = entry_get(&check->a, k, k);
    if (check->hint && *check->hint == k + 1)
        return true;
    if (check->defect == NOT_POSITIVE)
        return !(z.re > 0);
    return check->defect == (z.re == 0 && z.im == 0 ? ZERO : NOT_ZERO);
}

/* Row interchanges on a stack of blocks. The k-th swaps rows first + k and pivots(k) - 1, both
 * counted as if the stack began at row `origin`. Rows outside the stack are left alone. */
struct interchanges {
    struct block pivots; /* a column of integers */
    int64_t first, origin;
    bool backward;
    /* Unless `gap` is 0, the stack is `top` rows, the pivots' own, on top of a cyclic part of the
     * rows from `gap` on, and only interchanges between the two are made. */
    int64_t top, gap;
    struct cyclic_rows cyclic;
    /* Unless `merged` is empty, the stack is two copies of those `top` rows. A row changes places
     * with its twin if its pivot points into one of these runs of `cyclic`, counted within the
     * stride. */
    int64_t merged[2];
};

/* Where a row comes among those that are taken; -1 if it does not. */
ANYWHERE int64_t cyclic_index(struct cyclic_rows cyclic, int64_t row)
{
    if (cyclic.stride < 2)
        return row;
    const int64_t run = (row + cyclic.phase) / cyclic.run;
    return run % cyclic.stride ? -1 : row - (run - run / cyclic.stride) * cyclic.run;
}

/* The row of a stack of `rows` that the k-th interchange reaches for. It may be its own. */
ANYWHERE int64_t partner_of(const struct interchanges *swaps, int64_t k, int64_t rows)
{
    int64_t row = (int64_t)entry_get(&swaps->pivots, k, 0).re - 1 - swaps->origin;
    if (swaps->merged[1] > swaps->merged[0]) {
        const int64_t run = (row + swaps->cyclic.phase) / swaps->cyclic.run % swaps->cyclic.stride;
        row = row >= swaps->top && run >= swaps->merged[0] && run < swaps->merged[1]
                  ? swaps->top + k
                  : -1;
    } else if (swaps->gap) {
        const int64_t below = row < swaps->gap ? -1 : cyclic_index(swaps->cyclic, row - swaps->gap);
        row = below < 0 ? -1 : swaps->top + below;
    }
    return row >= 0 && row < rows ? row : swaps->first - swaps->origin + k;
}

/* y[0] += alpha A x[0] and y[1] += alpha A^H x[1], or A^T, for a plain block A and columns that are
 * not conjugated. If `uplo` is a triangle, A lies on the diagonal, and the two x and the two y are
 * the same. */
struct two_sided {
    bool hermitian;
    enum uplo uplo;
    struct number alpha;
    struct block a, x[2], y[2];
};

#endif
